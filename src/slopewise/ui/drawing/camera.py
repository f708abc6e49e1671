"""A camera that orbits a box, and the mapping between the box and the screen."""

import math
from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Floats

_DISTANCE = 7.5  # from the box's centre, in half-widths of the box
_MARGIN = np.array([44.0, 22.0])  # pixels for the axes' labels


@dataclass(frozen=True)
class Camera:
    azimuth: float = -62.0
    elevation: float = 22.0
    magnification: float = 1.0
    extent: float = 0.58  # of the box's depth on the screen, at the usual elevation
    height: float = 0.72  # of the box, for its width

    def orbited(self, pixels: Floats) -> "Camera":
        elevation = min(max(self.elevation + 0.4 * pixels[1], -89), 89)
        return replace(self, azimuth=(self.azimuth - 0.4 * pixels[0]) % 360, elevation=elevation)

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, magnification=min(max(self.magnification * factor, 0.4), 8))

    @property
    def towards_eye(self) -> Floats:
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        flat = math.cos(elevation)
        return np.array([flat * math.cos(azimuth), flat * math.sin(azimuth), math.sin(elevation)])

    def matrix(self, size: Floats, zoom: float) -> Floats:
        """From the box, −1 to 1 on each axis, to OpenGL's clip space."""
        azimuth, eye = math.radians(self.azimuth), self.towards_eye
        right = np.array([-math.sin(azimuth), math.cos(azimuth), 0])
        view = np.eye(4)
        view[:3, :3] = np.array([right, np.cross(eye, right), eye]) * (1, 1, self.height)
        view[2, 3] = -_DISTANCE
        # It fits from any side, so that the scale holds still during an orbit.
        room = np.maximum(size / 2 - _MARGIN * zoom, 10) / (1.42, self.extent + 0.93 * self.height)
        across, up = _DISTANCE * self.magnification * room.min() / (size / 2)
        near, far = 1.0, 3 * _DISTANCE
        depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
        lift = 8 * zoom / size[1] * 2 + 0.08 * up / _DISTANCE
        lens: Floats = np.array([[across, 0, 0, 0], [0, up, -lift, 0], depth, [0, 0, -1, 0]])
        return lens @ view


def project(matrix: Floats, size: Floats, points: Floats) -> Floats:
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    return np.asarray((clip[:, :2] / np.maximum(clip[:, 3:], 1e-3) * (1, -1) + 1) * size / 2)


def land(matrix: Floats, size: Floats, pixels: Floats, axis: int, level: float) -> Floats:
    """Where each pixel's ray meets a plane, or comes nearest to it inside the box; else NaN."""
    flat = (pixels / size * 2 - 1) * (1, -1)
    ends = [np.column_stack([flat, np.full((len(flat), 2), (depth, 1))]) for depth in (-1, 1)]
    near, far = (each[:, :3] / each[:, 3:] for each in ends @ np.linalg.inv(matrix).T)
    ray = np.where(np.abs(far - near) < 1e-12, 1e-12, far - near)
    walls = np.sort([(-1 - near) / ray, (1 - near) / ray], axis=0)
    enters, leaves = walls[0].max(axis=1), walls[1].min(axis=1)
    along = np.clip((level - near[:, axis]) / ray[:, axis], enters, leaves)
    return np.asarray(near + np.where(enters <= leaves, along, np.nan)[:, None] * ray)


def facing(normal: Floats, least: float = 0.27, most: float = 1.0) -> Camera:
    """The most usual camera that sees a plane at a slant in this range: 0 is edge-on."""
    cameras = [Camera(azimuth) for azimuth in (-62, -115, -30, -80, -150)]
    length = float(np.linalg.norm(normal)) or 1
    slants = [abs(float(each.towards_eye @ normal)) / length for each in cameras]
    misses = [max(least - slant, slant - most, 0) for slant in slants]
    return cameras[misses.index(min(misses))]
