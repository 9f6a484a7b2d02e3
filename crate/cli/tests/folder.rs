//! The command leaves one whole result or none, and replaces only what it wrote.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::{Command, Output},
};

use tempfile::TempDir;

const SETWISE: &str = env!("CARGO_BIN_EXE_setwise");

/// A folder with a matrix, sets, and the recipes `zscore.json`, `prepare.json` and `refused.json`.
fn study() -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let rows = (0..40).map(|gene| format!("G{gene}\t{}.5\t{}.25\t{}\n", gene % 7, gene % 5, gene % 3));
    write("matrix.tsv", &format!("gene\ta\tb\tc\n{}", rows.collect::<String>()));
    write("sets.gmt", &format!("SET\tna{}\n", (0..20).map(|gene| format!("\tG{gene}")).collect::<String>()));
    for (name, analysis) in [("zscore", r#""zscore""#), ("prepare", r#""prepare""#), ("refused", r#""limma""#)] {
        let inputs = r#"{ "expression": "matrix.tsv", "sets": ["sets.gmt"] }"#;
        let recipe = format!(r#"{{ "inputs": {inputs}, "match": "exact", "analysis": {{ "method": {analysis} }} }}"#);
        write(&format!("{name}.json"), &recipe);
    }
    folder
}

fn run(study: &TempDir, recipe: &str, out: &str) -> Output {
    Command::new(SETWISE).args(["run", recipe, "--out", out]).current_dir(study).output().unwrap()
}

/// Everything in a folder, hidden or not. A folder within it has no content.
fn contents(folder: &Path) -> BTreeMap<String, Option<Vec<u8>>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).ok())).collect()
}

#[track_caller]
fn assert_refused(output: &Output, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{message}");
}

#[test]
fn a_new_result_takes_the_place_of_the_last_and_of_nothing_else() {
    let study = study();
    assert!(run(&study, "zscore.json", "out").status.success());
    fs::write(study.path().join("out/notes.txt"), "mine").unwrap();
    assert!(run(&study, "prepare.json", "out").status.success() && run(&study, "prepare.json", "new").status.success());
    let mut expected = contents(&study.path().join("new"));
    expected.insert("notes.txt".into(), Some("mine".into()));
    assert!(contents(&study.path().join("out")) == expected && !expected.contains_key("scores.tsv"));
}

#[test]
fn a_file_of_the_user_is_never_replaced() {
    let study = study();
    fs::write(study.path().join("scores.tsv"), "mine").unwrap();
    let before = contents(study.path());
    assert_refused(&run(&study, "zscore.json", "."), "scores.tsv");
    assert!(contents(study.path()) == before);
}

#[test]
fn an_earlier_result_that_is_now_an_input_is_never_replaced() {
    let study = study();
    assert!(run(&study, "prepare.json", "out").status.success());
    let recipe = r#"{ "inputs": { "expression": "out/expression.tsv" }, "analysis": { "method": "prepare" } }"#;
    fs::write(study.path().join("again.json"), recipe).unwrap();
    assert_refused(&run(&study, "again.json", "out"), "is an input");
}

#[test]
fn the_completed_recipe_runs_from_its_folder_and_spares_the_users_own() {
    let study = study();
    fs::copy(study.path().join("zscore.json"), study.path().join("recipe.json")).unwrap();
    assert!(run(&study, "recipe.json", ".").status.success() && run(&study, "recipe.json", "out").status.success());
    assert!(run(&study, "out/recipe.json", "again").status.success());
    let [here, again] = [".", "again"].map(|folder| contents(&study.path().join(folder)));
    assert!(here["recipe.json"] == here["zscore.json"] && here.contains_key("recipe.completed.json"));
    assert!(here["scores.tsv"] == again["scores.tsv"]);
}

#[test]
fn a_refusal_leaves_nothing_behind() {
    let study = study();
    assert_refused(&run(&study, "refused.json", "out"), "Error");
    assert!(!study.path().join("out").exists());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_last_result() {
    let study = study();
    assert!(run(&study, "prepare.json", "out").status.success());
    let before = contents(&study.path().join("out"));
    let limited = r#"trap "" XFSZ; ulimit -f 2; exec "$0" run zscore.json --out out"#;
    let output = Command::new("sh").args(["-c", limited, SETWISE]).current_dir(&study).output().unwrap();
    assert_refused(&output, "cannot be written");
    assert!(contents(&study.path().join("out")) == before);
}

#[cfg(unix)]
#[test]
fn an_interruption_while_writing_leaves_the_last_result() {
    use std::{os::unix::process::ExitStatusExt, process::Stdio, thread, time::Duration};

    let study = study();
    assert!(run(&study, "prepare.json", "out").status.success());
    let (out, mut command) = (study.path().join("out"), Command::new(SETWISE));
    let before = contents(&out);
    // The warning about this choice fills a pipe that nobody reads, which holds the run once its figures are written.
    let choice = format!("nothing={}", "x".repeat(100_000));
    command.args(["run", "zscore.json", "--out", "out", "--show", &choice]).current_dir(&study).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    while contents(&out) == before {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert!(contents(&out) == before);
}
