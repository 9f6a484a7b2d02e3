//! The engine as a Web Worker. This only converts: `web/js/runtime/worker.js` is its other half.
//!
//! One module plays two parts. As the [`Coordinator`] it holds the data and runs recipes; in the pool's workers it holds
//! one [`Stage`] at a time and works on its blocks.

mod figure;
mod host;
mod pool;
mod result;

use std::borrow::Cow;

use host::Call;
pub use pool::Stage;
use setwise_engine::{Recipe, Session, side_by_side, side_by_side_again};
use setwise_protocol::{Reply, Request, decode, pieces};
use setwise_report::{Error, Fingerprint, Result};
use wasm_bindgen::prelude::*;

/// Runs recipes, keeping their data between calls.
#[wasm_bindgen]
#[derive(Default)]
pub struct Coordinator(Session);

#[wasm_bindgen]
impl Coordinator {
    /// A coordinator with nothing read yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a recipe for `setwise.js`.
    pub async fn run(&self, call: Call, recipe: String) -> Result<JsValue, JsError> {
        let outcome = self.0.run(&call, Recipe::from_json(&recipe)?).await?;
        Ok(result::to_js(&outcome.report)?)
    }

    /// Describes a figure of a recipe's outcome for `setwise.js`, as a request to the worker that makes exports.
    pub async fn draw(&self, call: Call, recipe: String, order: JsValue) -> Result<Vec<u8>, JsError> {
        let order: figure::Order = serde_wasm_bindgen::from_value(order)?;
        let outcome = self.0.run(&call, Recipe::from_json(&recipe)?).await?;
        Ok(order.to_request(&outcome)?)
    }

    /// Answers the page: an encoded [`Request`] in, a `Result<Reply>` out, in [`pieces`].
    pub async fn answer(&self, call: Call, request: Vec<u8>) -> Vec<u8> {
        self.reply(&call, &request).await.unwrap_or_else(|error| pieces::encode(Err(error)))
    }
}

impl Coordinator {
    async fn reply(&self, call: &Call, request: &[u8]) -> Result<Vec<u8>> {
        let send = |reply: Reply| pieces::encode(Ok(reply));
        let run = async |recipe: &str| self.0.run(call, Recipe::from_json(recipe)?).await;
        let rerun = async |recipe: &str, saved: Option<Fingerprint>| {
            let outcome = run(recipe).await?;
            saved.map_or(Ok(()), |saved| saved.check(&outcome.report)).map(|()| outcome)
        };
        Ok(match decode(request)? {
            Request::Catalog => send(Reply::Catalog(setwise_engine::catalog().to_string())),
            Request::Run { recipe } => send(Reply::Report(Cow::Borrowed(&run(&recipe).await?.report))),
            Request::Draw { recipe, figure, settings, saved } => {
                send(Reply::Drawn(rerun(&recipe, saved).await?.draw(&figure, &settings)?.into()))
            }
            Request::Inspect { offers } => {
                let offers: Vec<_> = serde_json::from_str(&offers).map_err(Error::internal)?;
                send(Reply::Previews(self.0.inspect(call, &offers).await))
            }
            Request::Survey { recipe } => {
                send(Reply::Survey(self.0.survey(call, Recipe::from_json(&recipe)?).await.into()))
            }
            Request::GeneValues { recipe, gene } => {
                send(Reply::Values(self.0.gene_values(call, Recipe::from_json(&recipe)?, &gene).await?))
            }
            Request::LookUp { recipe, gene } => {
                send(Reply::Found(self.0.look_up(call, Recipe::from_json(&recipe)?, &gene).await?))
            }
            Request::SetCard { recipe, set } => {
                send(Reply::SetCard(self.0.set_card(call, Recipe::from_json(&recipe)?, &set).await?))
            }
            Request::Comparable { recipe, saved } => {
                send(Reply::Comparable(rerun(&recipe, saved).await?.comparable()?))
            }
            Request::SideBySide(runs) => send(Reply::Report(Cow::Borrowed(&side_by_side(runs)?.report))),
            Request::DrawSideBySide { tables, figure, settings } => {
                send(Reply::Drawn(side_by_side_again(&tables)?.draw(&figure, &settings)?.into()))
            }
        })
    }
}
