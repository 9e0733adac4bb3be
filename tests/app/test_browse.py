from pathlib import Path
from urllib.parse import urlsplit

import psutil

import ppigraph
from support.browser import chromium
from support.commands import command, refusal, rows


def test_browser_logs_in_on_loopback_and_calls_nobody_else(tmp_path):
    assert "There is no workspace" in refusal("browse", "-w", tmp_path)
    with chromium() as visit, ppigraph.open(tmp_path) as workspace:
        try:
            workspace.query("CREATE (:Protein {id: 'P00001', label: 'SEEN1'})", write=True)
            [login] = rows("browse", "-w", tmp_path)
            password = Path(login["password_file"]).read_text()
            told, shown = (command("browse", "-w", tmp_path, *more) for more in ([], ["--show-password"]))
            assert login["password_file"] in told.stderr
            assert password not in told.stdout + told.stderr + shown.stderr
            assert password in shown.stdout
            assert (
                len(workspace.query("MATCH (p:Protein) RETURN p")) == 1
            )  # an open workspace follows the restart

            server = psutil.Process(workspace._site.server.running().pid)
            listening = [each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"]
            assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2

            page, left_the_page = visit.page, []
            page.on("requestfinished", lambda request: left_the_page.append(request.url))
            page.on(
                "requestfailed",
                lambda request: request.failure != "csp" and left_the_page.append(request.url),
            )
            page.goto(login["url"])
            page.get_by_test_id("password").fill(password)
            page.get_by_test_id("connect").click()
            page.get_by_text("You are connected").first.wait_for()
            page.locator("#monaco-main-editor").click()
            page.keyboard.insert_text("MATCH (p:Protein) RETURN p.label")
            page.get_by_test_id("editor-Run").first.click()
            page.get_by_text('"SEEN1"').first.wait_for()
            assert {urlsplit(url).hostname for url in left_the_page if url.startswith("http")} == {
                "127.0.0.1"
            }
        finally:
            workspace.db_stop()


def test_a_server_of_the_users_own_has_its_own_browser(workspace):
    assert "server of your own" in refusal("browse")
