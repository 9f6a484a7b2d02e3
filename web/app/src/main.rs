//! The page: data, a question, and results. What has a right answer is in `setwise-model`; numerics are in the workers.
//!
//! [`state::App`] holds all state and every way to change it. The other modules are views of it, each a plain function.

mod browser;
mod data;
mod embed;
mod engine;
mod examples;
mod question;
mod results;
mod shell;
mod state;
mod widgets;

fn main() {
    std::panic::set_hook(Box::new(|panic| browser::report_crash(&panic.to_string())));
    leptos::mount::mount_to_body(|| {
        let app = state::App::new();
        embed::start(app);
        shell::view(app)
    });
}
