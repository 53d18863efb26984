"""Renders a lit scene with pygfx, whose shaders come from naga, and writes its pixels."""

import sys
from pathlib import Path

import pygfx as gfx  # type: ignore[import-not-found]
from rendercanvas.offscreen import RenderCanvas  # type: ignore[import-not-found]


def main() -> None:
    knot = gfx.Mesh(gfx.torus_knot_geometry(), gfx.MeshStandardMaterial(color="orange"))
    box = gfx.Mesh(gfx.box_geometry(1.5, 1.5, 1.5), gfx.MeshPhongMaterial(color="teal"))
    corners = gfx.Geometry(positions=[[-3, -2, 0], [0, 3, 1], [3, -2, 0]])
    line = gfx.Line(corners, gfx.LineMaterial(thickness=5, color="white"))
    points = gfx.Points(corners, gfx.PointsMaterial(size=16, color="red"))
    scene = gfx.Scene()
    scene.add(knot, box, line, points, gfx.AmbientLight(), gfx.DirectionalLight())
    camera = gfx.PerspectiveCamera(60, 4 / 3)
    camera.show_object(scene, view_dir=(-1, -1, -3))

    canvas = RenderCanvas(size=(320, 240))
    renderer = gfx.renderers.WgpuRenderer(canvas)
    canvas.request_draw(lambda: renderer.render(scene, camera))
    Path(sys.argv[1]).write_bytes(canvas.draw().tobytes())


if __name__ == "__main__":
    main()
