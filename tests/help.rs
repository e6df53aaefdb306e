//! The help, the manual pages and their color.
#![cfg(feature = "cli")]

mod common;

use common::command::{CommandOutput, build_command, run_command};

fn list_commands() -> Vec<String> {
    let help = run_command("--help", &[]).stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let lines = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = lines.filter_map(|line| line.split_whitespace().next());
    let names = Vec::from_iter(names.filter(|&name| name != "help").map(str::to_owned));
    assert!(names.iter().any(|name| name == "solve"), "{help}");
    names
}

#[test]
fn every_command_has_an_example_and_a_manual_page() {
    let temporary_directory = tempfile::tempdir().unwrap();
    let directory = temporary_directory.path().join("man/man1");
    assert_eq!(run_command("man", &[directory.to_str().unwrap()]).code, 0);
    for name in list_commands() {
        let help = run_command(&name, &["--help"]).stdout;
        let page = std::fs::read_to_string(directory.join(format!("tilestar-{name}.1"))).unwrap();
        for text in [help, page] {
            let examples = text.split_once("Example").map(|(_, examples)| examples);
            assert!(
                examples.is_some_and(|examples| examples.contains(&format!("tilestar {name}"))),
                "{text}"
            );
        }
    }
    run_command("man", &[directory.join("tilestar.1").to_str().unwrap()])
        .assert_refused("cannot write");
}

#[test]
fn no_color_disables_color() {
    let is_colored = |no_color| {
        let mut command = build_command("--help", &[]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        CommandOutput::from(command.output().unwrap()).stdout.contains('\x1b')
    };
    assert_eq!(["", "1"].map(is_colored), [true, false]);
}

#[test]
fn completions_offer_the_names_of_choices() {
    let script = run_command("completions", &["bash"]).stdout;
    for names in
        ["auto astar idastar", "manhattan euclidean linear", "tiny small large", "jps", "snail"]
    {
        assert!(script.contains(names), "{names}");
    }
}
