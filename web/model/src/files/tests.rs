use setwise_data::Piece;
use setwise_report::Error;

use super::*;
use crate::testing::files;

fn preview<'f>(files: &'f mut Files, name: &str) -> &'f mut Preview {
    files.get_mut(name).unwrap().preview.as_mut().unwrap()
}

fn two_matrices() -> Files {
    files(&[("old.tsv", Role::Expression), ("new.tsv", Role::Expression)])
}

#[test]
fn a_file_stays_in_use_until_the_user_chooses_another() {
    let mut files = two_matrices();
    preview(&mut files, "new.tsv").merit = 9;
    assert_eq!(files.inputs()["expression"], ["old.tsv"]);
    files.choose("new.tsv", "expression");
    assert_eq!(files.inputs()["expression"], ["new.tsv"]);
    preview(&mut files, "new.tsv").error = Some(Error::new("Ragged.", "Mend it."));
    assert_eq!(files.inputs()["expression"], ["old.tsv"]);
}

#[test]
fn of_files_that_arrive_together_the_one_with_most_merit_is_used() {
    for better in ["old.tsv", "new.tsv"] {
        let mut files = two_matrices();
        files.list[1].arrival = files.list[0].arrival;
        preview(&mut files, better).merit = 9;
        assert_eq!(files.inputs()["expression"], [better]);
    }
}

#[test]
fn a_lone_piece_gives_way_to_a_whole_matrix() {
    let mut files = two_matrices();
    preview(&mut files, "old.tsv").piece = Some(Piece::Sample);
    assert_eq!(files.inputs()["expression"], ["new.tsv"]);
}

#[test]
fn the_sheet_follows_its_matrix() {
    let roles = [("a", Role::Expression), ("of a", Role::Samples), ("b", Role::Expression), ("of b", Role::Samples)];
    let mut files = files(&roles);
    preview(&mut files, "of a").describes = vec!["a".into()];
    preview(&mut files, "of b").describes = vec!["b".into()];
    assert_eq!(files.inputs()["samples"], ["of a"]);
    files.choose("b", "expression");
    assert_eq!(files.inputs()["samples"], ["of b"]);
}

#[test]
fn a_project_that_kept_no_arrivals_uses_its_later_file() {
    let saved = r#"{"list": [{"name": "old.tsv", "turn": 0}, {"name": "new.tsv", "turn": 1}]}"#;
    let mut reopened: Files = serde_json::from_str(saved).unwrap();
    reopened.set_previews(two_matrices().list.into_iter().filter_map(|file| file.preview).collect());
    assert_eq!(reopened.inputs()["expression"], ["new.tsv"]);
}

#[test]
fn a_choice_frees_the_input_for_another_file() {
    let mut files = two_matrices();
    files.choose("old.tsv", "second_expression");
    assert_eq!([&files.inputs()["expression"], &files.inputs()["second_expression"]], [&["new.tsv"], &["old.tsv"]]);
    files.choose("new.tsv", "unused");
    assert!(!files.inputs().contains_key("expression"));
}

#[test]
fn set_files_go_together() {
    assert_eq!(files(&[("a.gmt", Role::Sets), ("b.gmt", Role::Sets)]).inputs()["sets"], ["a.gmt", "b.gmt"]);
}

#[test]
fn a_correction_settles_the_role_and_takes_no_other_file_out_of_use() {
    let mut files = two_matrices();
    files.correct("new.tsv").id_column = Some("2".into());
    assert_eq!(files.offers().iter().map(|offer| offer.role).collect::<Vec<_>>(), [None, Some(Role::Expression)]);
    assert_eq!(files.inputs()["expression"], ["old.tsv"]);
}

#[test]
fn a_sheet_that_named_a_matrix_stays_a_sheet_without_it() {
    let mut files = files(&[("counts.tsv", Role::Expression), ("doses.tsv", Role::Expression)]);
    let describes = vec!["counts.tsv".into()];
    let sheet = Preview { role: Some(Role::Samples), describes, ..preview(&mut files, "doses.tsv").clone() };
    files.set_previews(vec![sheet]);
    files.remove("counts.tsv");
    assert_eq!(files.offers()[0].role, Some(Role::Samples));
}

#[test]
fn a_file_of_the_same_name_waits_until_the_user_keeps_it_or_the_first_goes() {
    let mut files = files(&[("lab.gmt.gz", Role::Sets), ("lab (2).gmt.gz", Role::Sets)]);
    assert_eq!(numbered("a.b/lab.gmt.gz", 2), "a.b/lab (2).gmt.gz");
    files.list[1].namesake = Some("lab.gmt.gz".into());
    assert_eq!(files.inputs()["sets"], ["lab.gmt.gz"]);
    files.remove("lab.gmt.gz");
    assert_eq!(files.inputs()["sets"], ["lab (2).gmt.gz"]);
}

#[test]
fn a_new_version_keeps_the_standing_and_the_corrections_of_the_old() {
    let mut files = two_matrices();
    files.correct("old.tsv").id_column = Some("2".into());
    let seen = Preview { name: "2/old.tsv".into(), ..preview(&mut files, "old.tsv").clone() };
    files.renew("old.tsv", "2/old.tsv");
    assert!(files.is_pending());
    files.set_previews(vec![seen]);
    assert_eq!(files.inputs()["expression"], ["2/old.tsv"]);
    assert_eq!(files.corrections["2/old.tsv"].id_column.as_deref(), Some("2"));
}

#[test]
fn a_workbook_gets_a_second_card_for_its_sheet_just_once() {
    let mut files = files(&[("book.xlsx", Role::Expression)]);
    let seen = preview(&mut files, "book.xlsx");
    (seen.worksheet, seen.sheet_worksheet) = (Some("counts".into()), Some("design".into()));
    let seen = seen.clone();
    files.set_previews(vec![seen]);
    let offered: Vec<_> = files.offers().into_iter().map(|it| (it.name, it.role, it.corrections.worksheet)).collect();
    let matrix = ("book.xlsx".to_owned(), Some(Role::Expression), Some("counts".to_owned()));
    assert_eq!(offered, [matrix, ("book.xlsx#samples".into(), Some(Role::Samples), Some("design".into()))]);
    files.remove("book.xlsx");
    assert!(files.list.is_empty());
}
