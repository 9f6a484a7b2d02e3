//! Gene lists, sets with a row for each member, and maps to genes.

use setwise_data::Reading;

use super::*;

#[test]
fn a_list_holds_the_marked_genes_and_a_universe_all() {
    for text in ["TP53|True\nMYC|False\nKRAS|True", "gene|significant\nTP53|1\nMYC|0\nKRAS|1"] {
        let [genes, universe] = [read::genes, read::universe]
            .map(|read| read(&file(text), &Corrections::default(), &mut Notes::default()).unwrap().join(" "));
        assert_eq!([genes, universe], ["TP53 KRAS", "TP53 MYC KRAS"]);
    }
}

#[test]
fn sets_with_a_row_for_each_member() {
    for text in [
        "tf|confidence|target|mor\nMYC|A|CDK4|1\nMYC|B|LDHA|1\nTP53|A|MDM2|1\nTP53|C|BAX|1",
        "MYC|CDK4|Activation|1001\nMYC|LDHA|Unknown|1002\nTP53|MDM2|Activation|1003\nTP53|BAX|Unknown|1004",
        "module|gene\nMYC|CDK4\n|LDHA\nTP53|MDM2\n|BAX",
        "MYC|CDK4\n|LDHA\nTP53|MDM2\n|BAX",
    ] {
        let found = read::sets(&file(text), &Corrections::default(), &mut Notes::default()).unwrap();
        let sets: Vec<_> = found.sets.iter().map(|set| (set.name.as_str(), set.members.clone())).collect();
        assert_eq!(sets, [("MYC", vec![0, 1]), ("TP53", vec![2, 3])], "{text}");
        assert_eq!(found.genes, ["CDK4", "LDHA", "MDM2", "BAX"], "{text}");
    }
}

#[test]
fn transcripts_find_their_genes_in_any_column_and_any_version() {
    for text in [
        "ENST01.4|ENSG01\nENST02.1|ENSG01\nENST03.1|ENSG02",
        "ENSG01|ENST01\nENSG01|ENST02\nENSG02|ENST03",
        "|TXNAME|GENEID\n1|ENST01|ENSG01\n2|ENST02|ENSG01\n3|ENST03|ENSG02",
        "Gene stable ID|Transcript stable ID\nENSG01|ENST01\nENSG02|ENST03",
    ] {
        let chip = read::chip(&file(text), &Corrections::default(), &mut Notes::default()).unwrap();
        assert!(chip.is_of_transcripts(), "{text}");
        assert_eq!(
            ["ENST01", "ENST01.9", "ENST01.4|x|y"].map(|id| chip.gene(id)),
            [Reading::One("ENSG01"); 3],
            "{text}"
        );
    }
}

#[test]
fn titles_above_the_header_of_a_list_are_not_genes() {
    let genes =
        read::genes(&file("My study\nExported 2024\ngene\nTP53\nMYC"), &Corrections::default(), &mut Notes::default());
    assert_eq!(genes.unwrap(), ["TP53", "MYC"]);
}

#[test]
fn commas_in_the_descriptions_of_sets_do_not_outweigh_semicolons() {
    let text = "A;one set, small;TP53;MYC\nB;another, larger;TP53;KRAS;BAX\nC;a third, largest;TP53;KRAS;BAX;MYC";
    let found = read::sets(&file(text), &Corrections::default(), &mut Notes::default()).unwrap();
    assert_eq!(
        found.sets.iter().map(|set| (&*set.name, set.members.len())).collect::<Vec<_>>(),
        [("A", 2), ("B", 3), ("C", 4)]
    );
}

#[test]
fn lengths_in_kilobases_become_bases() {
    for text in ["TP53|2.5\nMYC|4.25", "TP53|2500\nMYC|4250"] {
        let lengths = read::lengths(&file(text), &Corrections::default(), &mut Notes::default()).unwrap();
        assert_eq!(lengths, [("TP53".into(), 2500.0), ("MYC".into(), 4250.0)]);
    }
}

#[test]
fn signatures_and_regulons_keep_their_signs() {
    let read = |text: &str| read::sets(&file(text), &Corrections::default(), &mut Notes::default());
    for (text, name) in [
        ("Weight|Gene\n1|CDK4\n-1|BAX\n0|MDM2", "table"),
        ("symbol|direction\nCDK4|Up\nBAX|DOWN", "table"),
        ("gene|direction\nCDK4|+\nBAX|-", "table"),
        ("gene|coefficient|direction\nCDK4|1|up\nBAX|1|down", "table"),
        ("signature|gene|logFC\nMYC|CDK4|1\nMYC|BAX|-1", "MYC"),
        ("tf|confidence|target|mor\nMYC|A|CDK4|1\nMYC|D|MDM2|1\nMYC|C|BAX|-1", "MYC"),
        (
            "MYC|CDK4|Unknown|1\nMYC|MDM2|Activation|2\nMYC|BAX|Repression|3\nMYC|MDM2|Repression|4\nMYC|BAX|Unknown|5",
            "MYC",
        ),
    ] {
        let found = read(text).unwrap();
        let [set] = &found.sets[..] else { panic!("{text}") };
        let members: Vec<&str> = set.members.iter().map(|&member| &*found.genes[member as usize]).collect();
        assert_eq!(
            (&*set.name, members, set.weights.clone()),
            (name, vec!["CDK4", "BAX"], Some(vec![1.0, -1.0])),
            "{text}"
        );
    }
    let refusal = read("gene|direction\nCDK4|up\nBAX|both").unwrap_err().to_string();
    assert!(refusal.contains("line 3") && refusal.contains("both"), "{refusal}");
}
