"""What is wrong with a query, and where."""

from tidings.model.errors import InputError


class QueryError(InputError):
    def __init__(self, problem: str, query: str, start: int, end: int) -> None:
        super().__init__(f"The query has a problem at character {start + 1}: {problem}")
        self.problem = problem
        self.query = query
        self.start = start
        self.end = end
