"""Finds the words that an outlet puts under everything, and that say nothing about a story."""

import numpy as np

from tidings.clustering.arrays import Flags, Ints

_FEWEST_STORIES = 4  # fewer may be follow-ups of one event
_HABIT = 0.25  # the share of an outlet's stories that have the word
_OWN = 0.6  # the share of the word's stories that are this outlet's


def habitual(sources: Ints, lengths: Ints, columns: Ints) -> Flags:
    """By entry: whether the story's source uses the term habitually, and others hardly at all."""
    _, outlets, output = np.unique(sources, return_inverse=True, return_counts=True)
    frequencies = np.bincount(columns).take(columns)
    needed = np.maximum(_FEWEST_STORIES, _HABIT * output)[outlets].repeat(lengths)
    most = (output / _OWN)[outlets].repeat(lengths)
    possible = np.flatnonzero((frequencies >= needed) & (frequencies <= most))
    keys = outlets.repeat(lengths)[possible] << 32 | columns[possible]
    _, cell, uses = np.unique(keys, return_inverse=True, return_counts=True)
    found = np.zeros(len(columns), bool)
    found[possible] = uses[cell] >= np.maximum(needed[possible], _OWN * frequencies[possible])
    return found
