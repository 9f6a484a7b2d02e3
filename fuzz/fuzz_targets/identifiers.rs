#![no_main]

use setwise_data::{Annotation, Located, Renaming, bundled};
use setwise_report::Notes;

thread_local! {
    static ANNOTATION: Annotation = Annotation::new(bundled(Annotation::ASSET).unwrap()).unwrap();
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let ids: Vec<String> = text.lines().map(String::from).collect();
    let (rows, members) = ids.split_at(ids.len() / 2);
    ANNOTATION.with(|annotation| {
        let renaming = Renaming::new(rows, &[], members, None, annotation);
        renaming.report("expression", rows, &mut Notes::default());
        let mut located = Located::as_written(members, &renaming.names);
        located.translate(annotation, None);
        assert!(located.indices().flatten().all(|index| (index as usize) < rows.len()));
        assert!(located.report(&mut Notes::default()).is_err() || located.indices().any(|index| index.is_some()));
    });
});
