//! Links `web/decode` as a module.

use setwise_decode as _;

fn main() {}
