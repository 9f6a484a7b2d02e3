//! A figure on a canvas: hover for values, click to choose, and zoom, pan and drag where the figure allows.

use std::sync::Arc;

use leptos::{
    ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent},
    html,
    prelude::*,
};
use setwise_figures::{Hit, Point, Scene, Style, View, layout};
use setwise_report::Drawn;

use super::figures::Plate;
use crate::{
    browser,
    widgets::{div, dynamic, group, live, nothing, sign_button, span, when},
};

/// A press that moves less far than this is a click.
const SLACK: f64 = 4.0;
const ZOOM_STEP: f64 = 1.5;
const PAN_STEP: f64 = 40.0;

/// A scene, with the drawing that it was laid out from.
type Painted = (Scene, Arc<Drawn>);

#[derive(Clone, Copy)]
struct Press {
    last: Point,
    node: Option<usize>,
    has_moved: bool,
}

#[derive(Clone, Copy)]
struct Canvas {
    plate: Plate,
    node: NodeRef<html::Canvas>,
    painted: RwSignal<Option<Arc<Painted>>>,
    hover: RwSignal<Option<(Point, Vec<String>)>>,
    press: StoredValue<Option<Press>>,
}

pub fn view(plate: Plate) -> AnyView {
    let frame = NodeRef::new();
    let size = browser::size_of(frame);
    let width = Memo::new(move |_| size.get().0);
    let canvas = Canvas {
        plate,
        node: NodeRef::new(),
        painted: RwSignal::new(None),
        hover: RwSignal::new(None),
        press: StoredValue::new(None),
    };
    Effect::new(move || canvas.paint(width.get()));
    let alternative = live(move || {
        plate.drawn.get().map(|it| format!("{}. {}", it.figure.title, it.figure.caption)).unwrap_or_default()
    });
    let can_zoom = move || canvas.painted.get().is_some_and(|painted| painted.0.viewport.is_some());
    let is_zoomed = move || plate.style.read().view != View::default();
    view! {
        <div class="canvas" node_ref=frame>
            <canvas
                node_ref=canvas.node
                role="img"
                aria-label=alternative
                tabindex=move || can_zoom().then_some("0")
                class=move || if is_zoomed() { "zoomed" } else { "" }
                on:pointerdown=move |event| canvas.press(&event)
                on:pointermove=move |event| canvas.point_at(at(&event))
                on:pointerup=move |event| canvas.release(at(&event))
                on:pointercancel=move |_| canvas.press.set_value(None)
                on:pointerleave=move |_| _ = canvas.hover.try_set(None)
                on:wheel=move |event| canvas.wheel(&event)
                on:keydown=move |event| canvas.key(&event)
            />
            {dynamic(move || tooltip(canvas.hover.get(), width.get()))}
            {when(can_zoom, move || canvas.zoom_buttons())}
        </div>
    }
    .into_any()
}

fn at(event: &MouseEvent) -> Point {
    (event.offset_x().into(), event.offset_y().into())
}

/// The words beside the pointer, on the side that has room.
fn tooltip(hover: Option<(Point, Vec<String>)>, width: f64) -> AnyView {
    let Some(((x, y), lines)) = hover else { return nothing() };
    let side = if x < width / 2.0 { format!("left:{}px", x + 14.0) } else { format!("right:{}px", width - x + 14.0) };
    let lines = div("", lines.into_iter().map(|line| span("", line)).collect());
    view! { <div class="tooltip" style=format!("top:{y}px;{side}")>{lines}</div> }.into_any()
}

impl Canvas {
    fn paint(self, width: f64) {
        let app = self.plate.shown.app;
        let (Some(drawn), Some(canvas), true) = (self.plate.drawn.get(), self.node.get(), width > 0.0) else { return };
        let style = Style { width, theme: app.theme(), selected: app.selected.get(), ..self.plate.style.get() };
        let scene = layout(&drawn.figure, &style);
        let _ = canvas.set_attribute("style", &format!("width:{}px;height:{}px", scene.width, scene.height));
        // A very tall figure gives up sharpness before it passes the browser's largest canvas.
        let _ = scene.paint(&canvas, window().device_pixel_ratio().min(16_000.0 / scene.height));
        self.painted.set(Some(Arc::new((scene, drawn))));
    }

    fn hit(self, point: Point) -> Option<Hit> {
        let (scene, drawn) = &*self.painted.get_untracked()?;
        scene.hit(&drawn.figure, point)
    }

    /// Changes the view, if the figure has one that can change.
    fn steer(self, change: impl FnOnce(&mut Style, &Scene)) -> bool {
        let painted = self.painted.get_untracked().filter(|painted| painted.0.viewport.is_some());
        self.hover.set(None);
        painted.inspect(|painted| change(&mut self.plate.style.write(), &painted.0)).is_some()
    }

    fn press(self, event: &PointerEvent) {
        if event.button() == 0 {
            let node = self.hit(at(event)).and_then(|hit| hit.node);
            self.press.set_value(Some(Press { last: at(event), node, has_moved: false }));
            self.node.get_untracked().inspect(|canvas| drop(canvas.set_pointer_capture(event.pointer_id())));
        }
    }

    fn point_at(self, point: Point) {
        let Some(press) = self.press.get_value() else {
            return self.hover.set(self.hit(point).map(|hit| (point, hit.lines)));
        };
        let by = (point.0 - press.last.0, point.1 - press.last.1);
        if press.has_moved || by.0.abs() + by.1.abs() > SLACK {
            self.press.set_value(Some(Press { last: point, has_moved: true, ..press }));
            self.steer(|style, scene| match press.node {
                Some(node) => style.drag(scene, node, point),
                None => style.pan(scene, by),
            });
        }
    }

    fn release(self, point: Point) {
        if self.press.write_value().take().is_some_and(|press| !press.has_moved) {
            self.hit(point)
                .into_iter()
                .flat_map(|hit| hit.choices)
                .for_each(|(setting, name)| self.plate.set(&setting, &name));
        }
    }

    /// A pinch arrives as the wheel with Ctrl. The plain wheel is left to scroll the page.
    fn wheel(self, event: &WheelEvent) {
        let factor = 1.0 + event.delta_y().abs().min(50.0) / 100.0;
        let factor = if event.delta_y() < 0.0 { factor } else { 1.0 / factor };
        if (event.ctrl_key() || event.meta_key()) && self.steer(|style, scene| style.zoom(scene, at(event), factor)) {
            event.prevent_default();
        }
    }

    fn zoom(self, factor: f64) -> bool {
        self.steer(|style, scene| style.zoom(scene, (scene.width / 2.0, scene.height / 2.0), factor))
    }

    fn key(self, event: &KeyboardEvent) {
        let pan = |x: f64, y: f64| self.steer(|style, scene| style.pan(scene, (x * PAN_STEP, y * PAN_STEP)));
        let handled = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() => false,
            "+" | "=" => self.zoom(ZOOM_STEP),
            "-" => self.zoom(1.0 / ZOOM_STEP),
            "ArrowLeft" => pan(1.0, 0.0),
            "ArrowRight" => pan(-1.0, 0.0),
            "ArrowUp" => pan(0.0, 1.0),
            "ArrowDown" => pan(0.0, -1.0),
            _ => false,
        };
        if handled {
            event.prevent_default();
        }
    }

    fn zoom_buttons(self) -> AnyView {
        let reset = move || _ = self.steer(|style, _| (style.view, style.moved) = (View::default(), Vec::new()));
        let buttons = vec![
            span("soft", "Pinch or Ctrl + scroll to zoom, drag to move"),
            sign_button("+", "Zoom in", move || _ = self.zoom(ZOOM_STEP)),
            sign_button("−", "Zoom out", move || _ = self.zoom(1.0 / ZOOM_STEP)),
            sign_button("↺", "Reset the view", reset),
        ];
        group("zoom", "Zoom", buttons)
    }
}
