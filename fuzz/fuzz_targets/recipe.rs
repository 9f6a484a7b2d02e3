#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = setwise_engine::Recipe::from_json(text) {
        assert!(!error.cause.is_empty() && !error.remedy.is_empty());
    }
});
