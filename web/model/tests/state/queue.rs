//! Starting, cancelling and replacing runs.

use serde_json::json;
use setwise_model::Ending;

use crate::page::Page;

#[test]
fn an_answer_that_comes_after_a_cancel_or_a_new_start_makes_no_run() {
    let mut page = Page::new();
    let matrix = "expression.tsv".to_owned();
    let cancelled = page.queue.start(page.orders("limma"));
    let report = page.answer(&page.queue.current(cancelled).unwrap().1);
    page.queue.waiting = Some("zscore".into());
    assert!(page.queue.uses(&matrix));
    page.queue.cancel();
    assert!(!page.queue.uses(&matrix) && page.queue.waiting.is_none() && page.queue.current(cancelled).is_none());

    let replaced = page.queue.start(page.orders("limma"));
    let latest = page.queue.start(page.orders("limma"));
    for ticket in [cancelled, replaced] {
        assert_eq!(page.queue.answer(ticket, report.clone(), &mut page.runs), None);
    }
    assert!(page.runs.is_empty());
    assert_eq!(page.queue.answer(latest, report, &mut page.runs), Some(Ending::Done(Vec::new())));
    assert!(page.runs.uses(&matrix) && !page.queue.uses(&matrix));
}

#[test]
fn one_refusal_does_not_stop_a_group_and_only_all_are_an_error() {
    let mut page = Page::new();
    let good = page.orders("limma").remove(0);
    let bad = good.with_option("alpha", &json!("five"));
    let ticket = page.queue.start(vec![good.clone(), bad.clone()]);
    assert!(page.queue.current(ticket).unwrap().0.ends_with("(1 of 2)"));

    let Ending::Done(refusals) = page.work_through(vec![bad.clone(), good.clone(), good]) else { panic!("no run") };
    assert!(refusals.len() == 1 && refusals[0].contains("could not run"));
    assert_eq!((page.runs.shown, page.runs.together(1).len(), page.runs.together(2).len()), (1, 2, 1));
    assert!(matches!(page.work_through(vec![bad]), Ending::Refused(error) if error.cause.contains("alpha")));
    assert_eq!(page.runs.on_show().unwrap().number, 1);
}
