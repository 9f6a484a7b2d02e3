//! Links `web/painter` as a module.

use setwise_painter as _;

fn main() {}
