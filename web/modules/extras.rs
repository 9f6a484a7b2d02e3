//! Links `web/extras` as a module.

use setwise_extras as _;

fn main() {}
