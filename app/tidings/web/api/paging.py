"""The parameters with which the API pages a list."""

from typing import Annotated, Any, NamedTuple

from fastapi import Depends

from tidings.web.addresses import PageNumber
from tidings.web.parameters import PageSize


class Paging(NamedTuple):
    number: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def pages_of(usual: int) -> Any:
    """For `Annotated[Paging, ...]`: the parameters `page` and `size`."""

    async def paging(page: PageNumber = 1, size: PageSize = usual) -> Paging:
        return Paging(page, size)

    return Depends(paging)


Paged = Annotated[Paging, pages_of(25)]
