"""The answer to a link whose dossier or storyline was merged into another."""

from fastapi import HTTPException, Request

from tidings.store.cards import Card
from tidings.web.addresses import own_path, url


def follow_merge(request: Request, asked: str, card: Card) -> None:
    """Redirects unless `card` is the one at the path `asked`.

    The redirect is temporary, since a browser would remember a permanent one after an undo.
    """
    if card.path != asked:
        path, query = own_path(request).replace(asked, card.path), request.url.query
        target = url(request, f"{path}?{query}" if query else path)
        raise HTTPException(302, "This was merged into another.", {"Location": target})
