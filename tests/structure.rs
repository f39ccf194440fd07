//! Rules that the source itself keeps.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    process::Command,
};

use serde_json::Value;

use crate::support::text;

fn crates() -> Vec<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let mut found: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    serde_json::from_value(found["packages"].take()).unwrap()
}

/// If no crate's own dependencies leave its part of the workspace, neither do theirs.
#[test]
fn the_two_services_share_only_the_kernel() {
    let mut edges = BTreeSet::new();
    let part = |it: &Value| text(&it["name"]).split('-').next().unwrap().to_owned();
    // That one is the two programs, with their demos.
    for package in crates().iter().filter(|it| it["name"] != "wallet") {
        let own = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["path"].is_string() && it["kind"] != "dev");
        edges.extend(own.filter(|it| part(it) != part(package)).map(|it| format!("{} -> {}", part(package), part(it))));
    }
    assert_eq!(Vec::from_iter(edges), ["rewards -> kernel", "wallet -> kernel"]);
}

/// Each id of a Fluent file, with the arguments that it takes.
fn ids(path: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let file = std::fs::read_to_string(path).unwrap();
    assert!(fluent_bundle::FluentResource::try_new(file.clone()).is_ok(), "{path:?} is not Fluent");
    let (mut all, mut id) = (BTreeMap::new(), "");
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if !line.starts_with(' ') {
            id = line.split(' ').next().unwrap();
            assert!(all.insert(id.to_owned(), BTreeSet::new()).is_none(), "{path:?} has {id} twice");
        }
        let arguments = line.split('$').skip(1).filter_map(|rest| rest.split([' ', '}']).next());
        all.get_mut(id).unwrap().extend(arguments.map(String::from));
    }
    all
}

/// The compiler checks the English.
#[test]
fn russian_has_every_id_that_english_has_and_no_other_argument() {
    let mut count = 0;
    for package in crates() {
        let (manifest, name) = (text(&package["manifest_path"]), text(&package["name"]));
        let files = ["en", "ru"].map(|lang| Path::new(&manifest).with_file_name(format!("words/{lang}/{name}.ftl")));
        if files.iter().any(|file| file.exists()) {
            let [english, russian] = files.map(|file| ids(&file));
            assert_eq!(Vec::from_iter(english.keys()), Vec::from_iter(russian.keys()), "{name}");
            russian.iter().for_each(|(id, arguments)| assert!(arguments.is_subset(&english[id]), "{name}: {id}"));
            count += english.len();
        }
    }
    assert!(count > 1_000);
}
