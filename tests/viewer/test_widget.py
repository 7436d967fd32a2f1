import queue

import newlife
from tests.viewer.support import PATIENCE, after, state


def test_the_widget_runs_a_copy_and_gives_it_back(monkeypatch):
    universe = newlife.NewLife(neighborhood="von-neumann", move=lambda code, *_: code % 4, seed=1)
    widget, sent = universe.view(), queue.SimpleQueue()
    monkeypatch.setattr(widget, "send", lambda content, buffers: sent.put(content))
    for content in {"event": "join"}, {"event": "message", "text": '{"type": "step"}'}:
        widget._handle_custom_msg({"page": "a", **content}, [])
    heard = [sent.get(timeout=PATIENCE) for _ in range(2)]
    assert [(each["page"], each["header"]["type"]) for each in heard] == [
        ("a", "hello"),
        ("a", "universe"),
    ]
    assert universe.time == 0
    assert state(widget.universe) == state(after(universe, 1))
    widget.close()
    assert widget.universe.time == 1
