from tests.support import dossiers, seat_of


def test_an_analyst_moves_a_story_and_undoes_it(news_db, live, page):
    before = dossiers(news_db)
    cup, opera = (seat_of(news_db, key).dossier_id for key in ("cup-1", "opera"))
    live.sign_in(page, "analyst")
    page.goto(f"{live.url}/dossiers/{cup}/correct")
    page.get_by_label("Mensah the hero").check()
    page.get_by_label("Find another dossier").fill("Naples")
    page.get_by_role("button", name="Find", exact=True).click()
    page.get_by_role("radio", name="opera score").check()
    page.get_by_role("button", name="Move ticked stories there").click()
    page.get_by_role("button", name="Undo").wait_for()
    assert dossiers(news_db)[opera] == {"opera", "cup-2"}

    page.get_by_role("button", name="Undo").click()
    page.get_by_text("The correction is undone.").wait_for()
    assert dossiers(news_db) == before


def test_a_merged_dossier_redirects(news_db, analyst):
    cup, rates = (seat_of(news_db, key).dossier_id for key in ("cup-1", "rates-1"))
    analyst.post(f"/dossiers/{cup}/correct", data={"action": "merge", "other": rates})
    assert analyst.get(f"/dossiers/{cup}").url.path == f"/dossiers/{rates}"


def test_a_missing_choice_is_named(news_db, analyst):
    path = f"/dossiers/{seat_of(news_db, 'cup-1').dossier_id}/correct"
    assert "Choose the other dossier" in analyst.post(path, data={"action": "merge"}).text
    assert "Tick at least one story" in analyst.post(path, data={"action": "split"}).text
