import json

import pytest

from tidings.inputs import thesaurus
from tidings.inputs.thesaurus import read_thesaurus
from tidings.model.errors import InputError

SKOS = "http://www.w3.org/2004/02/skos/core#"
PATHS = [("farming",), ("farming", "dairy")]

TURTLE = f"""@prefix s: <{SKOS}> .
<scheme> a s:ConceptScheme ; s:prefLabel "Countryside" .
<milk> s:prefLabel "zuivel"@nl, "dairy"@en-GB ; s:definition "Cows and cheese."@en .
<farm> s:prefLabel "farming"@en, "landbouw"@nl ; s:narrower <milk> ; s:inScheme <scheme> .
<old> s:prefLabel "ploughs" ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
FILES = {
    "a.ttl": TURTLE,
    "a.rdf": f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY t "urn:topics:">]>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">
        <s:Concept r:about="&t;milk"><s:prefLabel xml:lang="en">dairy</s:prefLabel>
          <s:definition>Cows and cheese.</s:definition><s:broader r:resource="&t;farm"/></s:Concept>
        <s:Concept r:about="&t;farm"><s:prefLabel>farming</s:prefLabel></s:Concept></r:RDF>""",
    "a.jsonld": json.dumps(
        {
            "@context": {"@vocab": SKOS},
            "@id": "milk",
            "prefLabel": "dairy",
            "definition": "Cows and cheese.",
            "broader": {"@id": "farm", "prefLabel": "farming"},
        }
    ),
    "iptc.json": json.dumps(
        {
            "conceptSet": [
                {"uri": "1", "prefLabel": {"en-GB": "farming"}},
                {"uri": "3", "prefLabel": {"en-GB": "ploughs"}, "retired": "2020-01-01"},
                {
                    "uri": "2",
                    "broader": ["1"],
                    "prefLabel": {"en-GB": "dairy"},
                    "definition": {"en-GB": "Cows and cheese."},
                },
            ]
        }
    ),
    "plain.csv": "parent,label,description\nfarming,dairy,Cows and cheese.\n,farming\n",
    "implied.csv": "parent,label,description\nfarming,dairy,Cows and cheese.\n",
    "ids.csv": "id,parent,label,definition\n1,,farming,\n2,1,dairy,Cows and cheese.\n",
    "excel.csv": "\ufeffOur topics\r\n Label;Parent;Description\r\nfarming ;;\r\n;;\r\n"
    "dairy;Farming;Cows and cheese.\r\n",
}


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode())
    return read_thesaurus(tmp_path / name, **options)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_tree(tmp_path, name):
    concepts = read(tmp_path, name, FILES[name])
    assert [concept.path for concept in concepts] == PATHS
    assert concepts[1].description == "Cows and cheese."


def test_labels_come_in_the_language_asked_for(tmp_path):
    assert read(tmp_path, "a.ttl", TURTLE, language="nl")[1].path == ("landbouw", "zuivel")


def test_leaves_may_share_a_label(tmp_path):
    concepts = read(tmp_path, "a.csv", "parent,label\nsport,other\narts,other\n")
    assert {("sport", "other"), ("arts", "other")} <= {concept.path for concept in concepts}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "term,above\na,b\n", "“parent” and “label”"),
        ("a.csv", "parent,label\n", "no concepts"),
        ("a.csv", "parent,label\na,b\nb,a\n", "its own ancestor"),
        ("a.csv", "parent,label\na,\n", "line 2 has no label"),
        ("a.csv", "parent,label\n,crime, law\n", "line 2 has too many cells"),
        ("a.csv", "parent,label\na,x\nb,x\nx,y\n", "line 4: several concepts"),
        ("a.ttl", "not turtle", "not valid SKOS"),
        ("a.rdf", "<a>", "not well-formed"),
        ("a.json", '{"conceptSet": 3}', "not a thesaurus"),
        ("a.jsonld", '{"@context": "urn:elsewhere", "@id": "a"}', "write its @context"),
        ("a.pdf", "", "a thesaurus is SKOS"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_too_many_concepts_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(thesaurus, "MOST_CONCEPTS", 1)
    with pytest.raises(InputError, match="the limit is 1"):
        read(tmp_path, "a.csv", FILES["plain.csv"])
