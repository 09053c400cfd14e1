"""Argon2id hashes of passwords. They are slow by design, so keep them out of transactions."""

from threading import Semaphore
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from tidings.model.errors import InputError

SHORTEST = 10
LONGEST = 1_000  # above what any password manager makes

_hasher = PasswordHasher()
_at_once = Semaphore(2)  # each hash takes 64 MB


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"A password needs at least {SHORTEST} characters, at most {LONGEST:,}.")
    with _at_once:
        return _hasher.hash(_as_on_any_keyboard(password))


def password_matches(password: str, hashed: str | None) -> bool:
    """Takes as long without a hash, so that the time does not tell which names exist."""
    with _at_once:
        if hashed is None:
            _hasher.hash(password)
            return False
        try:
            return _hasher.verify(hashed, _as_on_any_keyboard(password))
        except VerifyMismatchError:
            return False


def _as_on_any_keyboard(password: str) -> str:
    return normalize("NFKC", password)
