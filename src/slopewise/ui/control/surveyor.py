"""Decides which part of the loss landscape to show, and has it computed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from slopewise.data.dataset import Floats
from slopewise.ui.control.jobs import Jobs
from slopewise.ui.drawing.contours import outlines_below

if TYPE_CHECKING:
    from slopewise.learn.problem import Problem
    from slopewise.learn.watch.landscape import Landscape, Plane
    from slopewise.learn.watch.outlook import Outlook
    from slopewise.learn.watch.snapshot import Snapshot
    from slopewise.ui.views.scene import Scene

RINGS = 13
_MOST_GROWTH = 4  # of the frame, after a path that is leaving an optimum behind

Box = tuple[Floats, Floats]  # its centre and its half-sides


@dataclass(frozen=True, eq=False)
class Survey:
    landscape: "Landscape"
    optimum: Floats | None  # on the plane
    weights: tuple[int, ...] | None  # along the axes; None for the path's main directions
    rings: tuple[tuple[float, list[Floats]], ...]  # a level of J and its outlines, from the top

    @property
    def low(self) -> Floats:
        return np.array([axis[0] for axis in self.landscape.costs.axes])

    @property
    def high(self) -> Floats:
        return np.array([axis[-1] for axis in self.landscape.costs.axes])

    def path_of(self, run: "Snapshot") -> Floats | None:
        """On the plane; None for a run with other weights."""
        thetas = _in_terms_of(self.landscape.problem, run)
        return None if thetas is None else self.landscape.plane.places(thetas)


class Surveyor(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.survey: Survey | None = None
        self.aspect, self.zoom = 1.4, 1.0
        self.weights: tuple[int, ...] | None = (0, 1)
        self.held = False  # while the start is being dragged
        self._kept: tuple[object, Box] | None = None
        self._asked: object = None

    def forget(self) -> None:
        self._jobs.cancel("landscape")
        self.survey = self._kept = self._asked = None
        self.zoom = 1.0

    def follow(self, scene: "Scene") -> None:
        outlook, local = scene.outlook, scene.local
        if local is None and (outlook is None or not scene.runs):
            if scene.frame and scene.frame.obstacle:
                self.forget()
            return
        if self.held:
            return
        from slopewise.learn.watch.landscape import Plane

        if local:
            problem, anchor = local.problem, local.theta
        else:
            assert outlook is not None
            problem, anchor = outlook.problem, outlook.anchor
        weights = tuple(range(len(anchor))) if len(anchor) <= 2 else self.weights
        if local or (weights and max(weights) >= len(anchor)):
            weights = (0, 1)
        if weights is None and outlook:
            plane = Plane.of_path(anchor, outlook.trial)
        else:
            plane = Plane.of_weights(anchor, weights or (0, 1))
        target = plane.places(anchor)
        if outlook and not local:
            centre, half = self._box(scene, outlook, plane, weights)
        else:
            low, high = scene.bounds.low[-1], scene.bounds.high[-1]
            centre, half = np.array([(low + high) / 2, 0]), np.full(2, 0.55 * (high - low))
        centre, half = target + (centre - target) / self.zoom, self._reach(half) / self.zoom
        half = np.maximum(half, 1e-11 * np.abs(centre).max())
        asked = (
            problem,
            *(each.tobytes() for each in (plane.origin, plane.directions, centre, half)),
        )
        if asked != self._asked:
            self._asked = asked
            optimum = target if local or (outlook and outlook.optimum) else None
            steps = _surveys(problem, plane, centre - half, centre + half, optimum, weights)
            self._jobs.submit("landscape", steps, self._take)

    def _take(self, survey: Survey) -> None:
        self.survey = survey
        self.changed.emit()

    def _box(self, scene: "Scene", outlook: "Outlook", plane: "Plane", weights: object) -> Box:
        """It holds the start and the optimum, and grows when the path leaves it."""
        problem, target = outlook.problem, plane.places(outlook.anchor)
        paths = [path for run in scene.runs if (path := _in_terms_of(problem, run)) is not None]
        start = plane.places(paths[0][0] if paths else outlook.trial[0])
        far = float(np.linalg.norm(start - target))
        if far <= 1e-9 * np.abs(target).max():
            far = max(float(np.abs(target).max()), 1.0)
        inside = np.array([start, target - 0.35 * far, target + 0.35 * far])
        if outlook.optimum is None:
            inside = np.vstack([inside, plane.places(outlook.trial[:1])])
        low, high = inside.min(axis=0), inside.max(axis=0)
        centre, half = (low + high) / 2, (high - low) / 2 + 0.24 * far
        if len(half) == 1:
            centre, half = target, np.array([1.3 * far])

        kind = (problem.shape, problem.loss, problem.design.scaled, weights)
        if self._kept and self._kept[0] == kind:
            old_centre, old_half = self._kept[1]
            room = self._reach(old_half)
            if (
                np.abs([start, target] - old_centre) < 0.92 * room
            ).all() and far > 0.4 * old_half.max():
                centre, half = old_centre, old_half
        self._kept = (kind, (centre, half))

        strayed = max(
            (
                float((np.abs(plane.places(path) - centre) / self._reach(half)).max())
                for path in paths
            ),
            default=0,
        )
        growth = 1.25 ** np.ceil(np.log(max(1.05 * strayed, 1)) / np.log(1.25))
        return centre, half * min(growth, _MOST_GROWTH if outlook.optimum else 2.0**60)

    def _reach(self, half: Floats) -> Floats:
        """Widened to the view's shape, so that the gradient looks normal to the contours."""
        if len(half) == 1:
            return half
        return np.asarray(np.array([self.aspect, 1]) * max(half[0] / self.aspect, half[1]))


def _in_terms_of(problem: "Problem", run: "Snapshot") -> Floats | None:
    if run.problem.shape != problem.shape:
        return None
    ours, theirs = problem.design.basis, run.problem.design.basis
    if ours is theirs:
        return run.path
    thetas = run.path.reshape(-1, problem.shape[1]) @ theirs.to_users @ ours.from_users
    return thetas.reshape(len(run.path), -1)


def _surveys(
    problem: "Problem",
    plane: "Plane",
    low: Floats,
    high: Floats,
    optimum: Floats | None,
    weights: tuple[int, ...] | None,
) -> Iterator[Survey | None]:
    from slopewise.learn.watch.landscape import landscapes

    for landscape in landscapes(problem, plane, low, high):
        if landscape is None:
            yield None
            continue
        axes, costs = landscape.costs.axes, landscape.costs.values
        # On a bowl, squares of even steps give evenly spaced rings.
        shares = (np.arange(RINGS - 1, 0, -1) / RINGS) ** 2
        levels = costs.min() + np.ptp(costs) * shares if len(axes) == 2 else ()
        rings = tuple((float(level), outlines_below(axes, costs, level)) for level in levels)
        yield Survey(landscape, optimum, weights, rings)
