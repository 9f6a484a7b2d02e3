//! Links `web/worker` as a module.

use setwise_worker as _;

fn main() {}
