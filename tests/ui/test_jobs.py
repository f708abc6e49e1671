from threading import Event

from PySide6.QtCore import QObject

from slopewise.ui.control.jobs import Jobs


def test_a_cancelled_job_delivers_nothing_even_if_it_had_finished(qtbot):
    owner, delivered, later_ran = QObject(), [], Event()
    jobs = Jobs("slopewise-test", owner)

    def later():
        yield from (None, None)  # two turns, in which the first job ends
        later_ran.set()
        yield "kept"

    jobs.submit("first", iter(["dropped"]), delivered.append)
    jobs.submit("later", later(), delivered.append)
    assert later_ran.wait(30)
    jobs.cancel("first")
    qtbot.waitUntil(lambda: jobs.idle)
    jobs.stop()
    jobs.worker.join()
    assert delivered == ["kept"]
