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
fn a_new_result_replaces_the_last_and_nothing_else() {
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
fn an_edited_result_is_never_replaced() {
    let study = study();
    let out = study.path().join("out");
    assert!(run(&study, "zscore.json", "out").status.success());
    let edited = fs::read_to_string(out.join("scores.tsv")).unwrap().replace("SET", "set");
    fs::write(out.join("scores.tsv"), edited).unwrap();
    let before = contents(&out);
    assert_refused(&run(&study, "prepare.json", "out"), "scores.tsv: This file of the last result has been edited");
    assert!(contents(&out) == before);
    fs::rename(out.join("scores.tsv"), out.join("mine.tsv")).unwrap();
    assert!(run(&study, "zscore.json", "out").status.success());
}

#[test]
fn an_edited_recipe_runs_into_its_own_folder_and_is_kept() {
    let study = study();
    let recipe = study.path().join("out/recipe.json");
    assert!(run(&study, "zscore.json", "out").status.success());
    let edited = fs::read_to_string(&recipe).unwrap() + "\n";
    fs::write(&recipe, &edited).unwrap();
    assert!(run(&study, "out/recipe.json", "out").status.success());
    assert!(fs::read_to_string(&recipe).unwrap() == edited && recipe.with_extension("completed.json").exists());
}

#[test]
fn a_result_that_was_listed_without_checksums_is_replaced() {
    let study = study();
    fs::write(study.path().join("scores.tsv"), "from 0.1.0").unwrap();
    fs::write(study.path().join(".setwise-files"), "scores.tsv\n").unwrap();
    assert!(run(&study, "zscore.json", ".").status.success());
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
mod meanwhile {
    use std::{
        os::unix::process::ExitStatusExt,
        process::{Child, Stdio},
        sync::Arc,
        thread,
        time::Duration,
    };

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::*;

    /// A run into `out` that has written a figure, and waits until its standard error is read. `setup` is for its shell.
    fn held_run(study: &TempDir, setup: &str) -> Child {
        // A signal that this process catches has its default action in a child, even if the tests run under nohup.
        signal_hook::flag::register(SIGHUP, Arc::default()).unwrap();
        // The warning about this choice fills the pipe.
        let choice = format!("nothing={}", "x".repeat(100_000));
        let script = format!(r#"{setup} exec "$0" run zscore.json --out out --show "$1""#);
        let mut command = Command::new("sh");
        command.args(["-c", &script, SETWISE, &choice]).current_dir(study).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        while !fs::read_dir(study.path().join("out")).unwrap().any(|entry| entry.unwrap().path().is_dir()) {
            assert!(child.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(5));
        }
        child
    }

    fn study_with_a_result() -> TempDir {
        let study = study();
        assert!(run(&study, "prepare.json", "out").status.success());
        study
    }

    fn send(signal: i32, child: &Child) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    }

    #[test]
    fn an_interruption_while_writing_leaves_the_last_result() {
        let study = study_with_a_result();
        let before = contents(&study.path().join("out"));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let mut child = held_run(&study, "");
            send(signal, &child);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert!(contents(&study.path().join("out")) == before);
        }
    }

    #[test]
    fn a_run_under_nohup_outlives_its_terminal() {
        let study = study_with_a_result();
        let child = held_run(&study, r#"trap "" HUP;"#);
        send(SIGHUP, &child);
        assert!(child.wait_with_output().unwrap().status.success());
    }

    #[test]
    fn a_second_run_is_refused_until_the_first_ends_however_it_ends() {
        let study = study_with_a_result();
        let mut first = held_run(&study, "");
        assert_refused(&run(&study, "prepare.json", "out"), "Another run");
        first.kill().unwrap();
        first.wait().unwrap();
        assert!(run(&study, "prepare.json", "out").status.success());
    }

    #[test]
    fn a_result_that_is_edited_during_a_run_is_kept() {
        let study = study_with_a_result();
        let child = held_run(&study, "");
        let table = study.path().join("out/expression.tsv");
        fs::write(&table, "mine").unwrap();
        assert_refused(&child.wait_with_output().unwrap(), "has been edited");
        assert_eq!(fs::read_to_string(table).unwrap(), "mine");
    }
}
