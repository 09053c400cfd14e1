"""Requests generated from the API's own description must get the answers that it describes."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.web.clients import credential_for

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
# Ids and words that the stories have, or nearly every request would end in "not found".
KNOWN = {"dossier_id": 1, "story_id": 1, "subject_id": 1, "q": "ferry", "prefix": "ber"}


def test_generated_requests_get_documented_answers(news_db, app, admin):
    _, token = credential_for(app, "admin", kind="token")
    headers = {"Authorization": f"Bearer {token}"}
    schema = schemathesis.openapi.from_dict(admin.get("/api/openapi.json").json())
    schema.app = app
    answered = set()

    def fuzz(operation):
        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(*map(operation.as_strategy, GenerationMode)), st.booleans())
        def call(case, known):
            for values in (case.path_parameters, case.query) if known else ():
                if isinstance(values, dict):
                    values.update({name: KNOWN[name] for name in KNOWN.keys() & values.keys()})
            response = case.call("http://localhost", headers=headers)
            case.validate_response(response, CHECKS)
            if response.status_code < 300:
                answered.add(operation.label)

        call()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        fuzz(operation)
    assert len(answered) > len(operations) / 2, "refusals alone would prove little"
