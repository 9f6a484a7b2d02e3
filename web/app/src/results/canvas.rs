//! A figure on a canvas: hover for values, click to choose, and zoom, pan and drag where the figure allows.

use std::sync::Arc;

use leptos::{
    ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent},
    html,
    prelude::*,
};
use setwise_figures::{Hit, Point, Style, View, Viewport};
use setwise_protocol::painter::{Painted, Task};

use super::figures::Plate;
use crate::{
    browser,
    engine::Picture,
    widgets::{Cached, Latest, div, dynamic, effect, group, live, maybe, nothing, sign_button, span, spawn, when},
};

/// A press that moves less far than this is a click.
const SLACK: f64 = 4.0;
const ZOOM_STEP: f64 = 1.5;
const PAN_STEP: f64 = 40.0;

/// What is on the canvas.
struct Showing {
    picture: Arc<Picture>,
    style: Style,
    painted: Painted,
}

#[derive(Clone, Copy)]
struct Press {
    last: Point,
    grip: Grip,
    has_moved: bool,
}

/// What a press has taken hold of.
#[derive(Clone, Copy)]
enum Grip {
    /// The painter has yet to say.
    Unknown,
    Node(usize),
    Whole,
}

#[derive(Clone, Copy)]
struct Canvas {
    plate: Plate,
    node: NodeRef<html::Canvas>,
    showing: RwSignal<Option<Arc<Showing>>>,
    /// Where the pointer is, while it is over the canvas and idle.
    pointer: StoredValue<Option<Point>>,
    hover: RwSignal<Option<(Point, Vec<String>)>>,
    press: StoredValue<Option<Press>>,
    paints: Latest,
    hovers: Latest,
}

pub fn view(plate: Plate) -> AnyView {
    let frame = NodeRef::new();
    let size = browser::size_of(frame);
    let width = Cached::new(move |_| size.get().0);
    let canvas = Canvas {
        plate,
        node: NodeRef::new(),
        showing: RwSignal::new(None),
        pointer: StoredValue::new(None),
        hover: RwSignal::new(None),
        press: StoredValue::new(None),
        paints: Latest::new(),
        hovers: Latest::new(),
    };
    effect(move || canvas.paint(width.get()));
    let alternative =
        live(move || canvas.showing.get().map_or("Drawing…".into(), |it| it.picture.drawing.alternative.clone()));
    let can_zoom = move || canvas.showing.get().is_some_and(|showing| showing.painted.viewport.is_some());
    let is_zoomed = move || plate.style.read().view != View::default();
    view! {
        <div class="canvas" node_ref=frame>
            <canvas
                node_ref=canvas.node
                role="img"
                aria-label=alternative
                tabindex=maybe(move || can_zoom().then(|| "0".into()))
                class=live(move || if is_zoomed() { "zoomed" } else { "" }.into())
                on:pointerdown=move |event| canvas.press(&event)
                on:pointermove=move |event| canvas.point_at(at(&event))
                on:pointerup=move |event| canvas.release(at(&event))
                on:pointercancel=move |_| canvas.press.set_value(None)
                on:pointerleave=move |_| canvas.leave()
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
        let (Some(picture), Some(canvas), true) = (self.plate.picture.get(), self.node.get(), width > 0.0) else {
            return;
        };
        let style =
            Style { width, theme: app.theme(), selected: self.plate.shown.selected.get(), ..self.plate.style.get() };
        self.paints.run(async move {
            match picture.paint(&style, Task::Show(window().device_pixel_ratio())).await {
                Ok((painted, image)) => {
                    browser::show(&canvas, &image);
                    let (width, height) = painted.size;
                    let _ = canvas.set_attribute("style", &format!("width:{width}px;height:{height}px"));
                    self.showing.try_set(Some(Arc::new(Showing { picture, style, painted })));
                }
                Err(error) => _ = self.plate.failure.try_set(Some(error)),
            }
        });
    }

    /// What lies at a point. There is nothing once the view is gone.
    async fn hit(self, point: Point) -> Option<Hit> {
        let showing = self.showing.try_get_untracked()??;
        showing.picture.hit(&showing.style, point).await.filter(|_| !self.showing.is_disposed())
    }

    /// Changes the view, if the figure has one that can change.
    fn steer(self, change: impl FnOnce(&mut Style, Viewport)) -> bool {
        self.leave();
        let Some(viewport) = self.showing.get_untracked().and_then(|it| it.painted.viewport) else { return false };
        change(&mut self.plate.style.write(), viewport);
        true
    }

    fn leave(self) {
        self.pointer.try_set_value(None);
        self.hover.try_set(None);
    }

    fn press(self, event: &PointerEvent) {
        if event.button() != 0 {
            return;
        }
        let point = at(event);
        self.press.set_value(Some(Press { last: point, grip: Grip::Unknown, has_moved: false }));
        self.node.get_untracked().inspect(|canvas| drop(canvas.set_pointer_capture(event.pointer_id())));
        spawn(async move {
            let grip = self.hit(point).await.and_then(|hit| hit.node).map_or(Grip::Whole, Grip::Node);
            self.press.try_update_value(|press| press.as_mut().map(|press| press.grip = grip));
        });
    }

    fn point_at(self, point: Point) {
        let Some(press) = self.press.get_value() else { return self.describe(point) };
        let by = (point.0 - press.last.0, point.1 - press.last.1);
        if !press.has_moved && by.0.abs() + by.1.abs() <= SLACK {
            return;
        }
        let has_followed = match press.grip {
            Grip::Unknown => false,
            Grip::Node(node) => self.steer(|style, viewport| style.drag(viewport, node, point)),
            Grip::Whole => self.steer(|style, viewport| style.pan(viewport, by)),
        };
        self.press.set_value(Some(Press {
            last: if has_followed { point } else { press.last },
            has_moved: true,
            ..press
        }));
    }

    fn describe(self, point: Point) {
        self.pointer.set_value(Some(point));
        self.hovers.run(async move {
            let hit = self.hit(point).await;
            if self.pointer.try_get_value().flatten().is_some() {
                self.hover.set(hit.map(|hit| (point, hit.lines)));
            }
        });
    }

    fn release(self, point: Point) {
        if self.press.write_value().take().is_some_and(|press| !press.has_moved) {
            spawn(async move {
                let choices = self.hit(point).await.map(|hit| hit.choices).unwrap_or_default();
                choices.iter().for_each(|(setting, name)| self.plate.set(setting, name));
            });
        }
    }

    /// A pinch arrives as the wheel with Ctrl. The plain wheel is left to scroll the page.
    fn wheel(self, event: &WheelEvent) {
        let factor = 1.0 + event.delta_y().abs().min(50.0) / 100.0;
        let factor = if event.delta_y() < 0.0 { factor } else { 1.0 / factor };
        if (event.ctrl_key() || event.meta_key())
            && self.steer(|style, viewport| style.zoom(viewport, at(event), factor))
        {
            event.prevent_default();
        }
    }

    fn zoom(self, factor: f64) -> bool {
        self.steer(|style, viewport| style.zoom(viewport, viewport.frame.centre(), factor))
    }

    fn key(self, event: &KeyboardEvent) {
        let pan = |x: f64, y: f64| self.steer(|style, viewport| style.pan(viewport, (x * PAN_STEP, y * PAN_STEP)));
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
