//! Searches stay correct, and `tables build` reports an error, under every failure of the cache.

use std::fs::{self, File};
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Duration;

use tilestar::search::PdbEvent;
use tilestar::tiles::{Cache, Observer, Tables, Tier};
use tilestar::{Criterion, Puzzle};

use crate::cache_directory::{BOARD, CACHE_FILE_NAME, CacheDirectory, SOLVE, assert_solved};
use crate::common::command::CommandOutput;
use crate::common::parse_state;

const BUILD: &str = "tables build --size 3x4 --tier small";

fn solve_board(directory: &CacheDirectory) -> String {
    assert_solved(directory.run(SOLVE, &[BOARD]))
}

#[test]
fn cached_pdb_is_written_once_and_gives_same_counts() {
    let directory = CacheDirectory::new();
    let [built, read] = [(); 2].map(|()| {
        let output = directory.run(SOLVE, &[BOARD]);
        let expanded = output.parse_record()["expanded"].clone();
        (
            expanded,
            assert_solved(output),
            directory.cache_path().join(CACHE_FILE_NAME).metadata().unwrap().modified().unwrap(),
        )
    });
    assert_eq!((&built, &*built.1), (&read, ""));
    assert_eq!(directory.list_files(), [CACHE_FILE_NAME]);
}

#[test]
fn corrupt_file_is_detected_and_rebuilt() {
    let directory = CacheDirectory::new();
    directory.run_successfully(BUILD);
    directory.run_successfully(&format!("{BUILD} --goal snail"));
    let path = directory.cache_path().join(CACHE_FILE_NAME);
    let valid_bytes = fs::read(&path).unwrap();
    let other_goal_file =
        directory.list_files().into_iter().find(|name| name != CACHE_FILE_NAME).unwrap();
    let flip_bit = |index: usize| {
        let mut bytes = valid_bytes.clone();
        bytes[index] ^= 1;
        bytes
    };
    let newline_offsets = Vec::from_iter((0..200).filter(|&index| valid_bytes[index] == b'\n'));
    let (version_offset, checksum_offset) = (newline_offsets[0] - 1, newline_offsets[1] + 1);
    for (corruption, bytes) in [
        ("empty", Vec::new()),
        ("truncated in the header", valid_bytes[..10].to_vec()),
        ("truncated in the checksum", valid_bytes[..checksum_offset + 3].to_vec()),
        ("a byte short", valid_bytes[..valid_bytes.len() - 1].to_vec()),
        ("a byte long", [&valid_bytes[..], &[0]].concat()),
        ("outdated", flip_bit(version_offset)),
        ("other patterns", flip_bit(checksum_offset - 2)),
        ("checksum flipped", flip_bit(checksum_offset)),
        ("middle flipped", flip_bit(valid_bytes.len() / 2)),
        ("end flipped", flip_bit(valid_bytes.len() - 1)),
        (
            "zeroed after the first page",
            [&valid_bytes[..4096], &vec![0; valid_bytes.len() - 4096]].concat(),
        ),
        ("another goal's", fs::read(directory.cache_path().join(other_goal_file)).unwrap()),
        ("foreign", b"a shopping list\n".to_vec()),
    ] {
        fs::write(&path, &bytes).unwrap();
        let verified = directory.run("tables verify", &[]);
        assert_eq!(
            (verified.code, verified.stdout.matches(": ok").count()),
            (1, 1),
            "{corruption}"
        );
        assert_eq!(
            solve_board(&directory).matches("damaged or outdated").count(),
            1,
            "{corruption}"
        );
        assert!(fs::read(&path).unwrap() == valid_bytes, "{corruption}");
    }
    fs::write(&path, flip_bit(valid_bytes.len() / 3)).unwrap();
    directory.run_successfully(BUILD);
    assert_eq!(directory.run_successfully("tables verify").stdout.matches(": ok").count(), 2);
}

#[test]
fn directory_at_file_path_is_preserved() {
    for name in [CACHE_FILE_NAME, "tilestar.lock"] {
        let directory = CacheDirectory::new();
        let nested_path = directory.cache_path().join(name).join("mine");
        fs::create_dir_all(&nested_path).unwrap();
        solve_board(&directory);
        directory.run(BUILD, &[]).assert_refused("cannot be cached");
        directory.run_successfully("tables verify");
        directory.run_successfully("tables remove");
        assert!(nested_path.exists());
    }
}

#[test]
fn search_succeeds_when_cache_cannot_be_created() {
    let directory = CacheDirectory::new();
    fs::write(directory.cache_path(), "a file").unwrap();
    assert_eq!(solve_board(&directory), "");
    directory.run(BUILD, &[]).assert_refused("cannot create the directory");
    directory.run("tables list", &[]).assert_refused("cannot read the directory");

    fs::write(directory.path().join("boards"), [BOARD; 4].join("\n")).unwrap();
    let message = directory.run_successfully("solve boards --tier large --threads 3").stderr;
    assert_eq!(
        ["Building the large", "not cached"].map(|item| message.matches(item).count()),
        [1, 1]
    );
}

#[cfg(unix)]
#[test]
fn a_read_only_cache_is_still_read() {
    use std::os::unix::fs::PermissionsExt;
    let directory = CacheDirectory::new();
    directory.run_successfully(BUILD);
    fs::remove_file(directory.cache_path().join("tilestar.lock")).unwrap();
    let set_mode = |mode| {
        fs::set_permissions(directory.cache_path(), PermissionsExt::from_mode(mode)).unwrap()
    };
    set_mode(0o555);
    assert_eq!(solve_board(&directory), "");
    directory.run_successfully(BUILD);
    assert!(!directory.cache_path().join("tilestar.lock").exists());
    // Permissions do not apply to the superuser.
    if File::create(directory.cache_path().join("probe")).is_err() {
        directory.run(&format!("{BUILD} --goal snail"), &[]).assert_refused("cannot be cached");
        directory.run("tables remove", &[]).assert_refused("cannot remove");
    }
    set_mode(0o755);
}

/// Runs the command under `ulimit -f`, which fails a write as a full disk does.
#[cfg(unix)]
fn run_with_file_size_limit(
    directory: &CacheDirectory,
    line: &str,
    arguments: &[&str],
) -> std::process::Output {
    let script = format!("ulimit -f 20; exec \"$0\" {line} \"$@\"");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, crate::common::command::TILESTAR]).args(arguments);
    shell.env("TILESTAR_CACHE_DIR", directory.cache_path()).output().unwrap()
}

#[cfg(unix)]
#[test]
fn failed_write_leaves_no_file() {
    let directory = CacheDirectory::new();
    assert_solved(run_with_file_size_limit(&directory, SOLVE, &[BOARD]).into());
    CommandOutput::from(run_with_file_size_limit(&directory, BUILD, &[]))
        .assert_refused("cannot be cached");
    assert_eq!(directory.list_files(), [""; 0]);
}

#[test]
fn stale_temporary_file_is_removed() {
    let directory = CacheDirectory::new();
    fs::create_dir(directory.cache_path()).unwrap();
    fs::write(
        directory.cache_path().join(format!("{CACHE_FILE_NAME}.a1B2c3.tilestar-partial")),
        "tilestar",
    )
    .unwrap();
    assert_eq!(directory.run("tables verify", &[]).code, 1);
    assert_eq!(solve_board(&directory), "");
    assert_eq!(directory.list_files(), [CACHE_FILE_NAME]);
    directory.run_successfully("tables verify");
}

#[test]
fn concurrent_builds_all_succeed() {
    let directory = CacheDirectory::new();
    let start = |line, arguments| {
        directory
            .build_command(line, arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for (solver, builder) in [(); 3].map(|()| (start(SOLVE, &[BOARD]), start(BUILD, &[]))) {
        assert_eq!(assert_solved(solver.wait_with_output().unwrap().into()), "");
        assert!(builder.wait_with_output().unwrap().status.success());
    }
    assert_eq!(directory.list_files(), [CACHE_FILE_NAME]);
    directory.run_successfully("tables verify");
}

#[test]
fn only_tables_build_exceeds_automatic_cache_limit() {
    let directory = CacheDirectory::new();
    fs::create_dir(directory.cache_path()).unwrap();
    let create_sized_file = |name, bytes| {
        File::create(directory.cache_path().join(name)).unwrap().set_len(bytes).unwrap()
    };
    create_sized_file("4x4-blank0-large.tilestar-tables", 256_000_000);
    solve_board(&directory);
    let file_size = directory.cache_path().join(CACHE_FILE_NAME).metadata().unwrap().len();
    directory.run_successfully("tables remove");

    create_sized_file("4x3-blank1-large.tilestar-tables", 256_000_000 - file_size + 1000);
    solve_board(&directory);
    assert!(!directory.cache_path().join(CACHE_FILE_NAME).exists());
    assert_eq!(directory.run_successfully(BUILD).stderr, "");
    assert!(directory.cache_path().join(CACHE_FILE_NAME).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn cache_defaults_to_platform_directory() {
    let directory = CacheDirectory::new();
    for (xdg, cache_root) in [("".into(), ".cache"), (directory.path().join("xdg"), "xdg")] {
        let mut command = directory.build_command(SOLVE, &[BOARD]);
        command
            .env("TILESTAR_CACHE_DIR", "")
            .env("HOME", directory.path())
            .env("XDG_CACHE_HOME", xdg);
        assert_solved(command.output().unwrap().into());
        assert!(directory.path().join(cache_root).join("tilestar").join(CACHE_FILE_NAME).exists());
    }
}

/// Runs itself in a child process, with every location that the library might write to set to one
/// empty directory.
#[test]
fn the_library_writes_nothing_unless_given_a_cache() {
    const CHILD_ENV_VAR: &str = "TILESTAR_TEST_INNER";
    if std::env::var_os(CHILD_ENV_VAR).is_some() {
        let puzzle = Puzzle::new(parse_state(BOARD), Criterion::Pdb).with_tier(Tier::Small);
        assert!(puzzle.solve().is_ok() && puzzle.with_tables(Tables::default()).solve().is_ok());
        return;
    }
    let directory = CacheDirectory::new();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.arg("the_library_writes_nothing").env(CHILD_ENV_VAR, "1").current_dir(directory.path());
    let variables = ["TILESTAR_CACHE_DIR", "HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "TMPDIR"];
    let output = CommandOutput::from(
        child.envs(variables.map(|name| (name, directory.path()))).output().unwrap(),
    );
    assert!(output.stdout.contains("1 passed"), "{output:?}");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn held_lock_does_not_exhaust_time_limit() {
    let directory = CacheDirectory::new();
    fs::create_dir_all(directory.cache_path()).unwrap();
    let lock = File::create(directory.cache_path().join("tilestar.lock")).unwrap();
    lock.lock().unwrap();
    assert_solved(directory.run(SOLVE, &[BOARD, "--time-limit", "4s"]));
    assert!(directory.list_files().is_empty());
}

#[test]
fn corrupt_file_does_not_trigger_build_beyond_time_limit() {
    struct BuildRecorder(Mutex<Vec<Tier>>);
    impl Observer<tilestar::State> for BuildRecorder {
        fn on_pdb_event(&self, event: &PdbEvent) {
            if let PdbEvent::Building { tier, .. } = event {
                self.0.lock().unwrap().push(tier.parse().unwrap());
            }
        }
    }
    let cache_root = tempfile::tempdir().unwrap();
    fs::write(cache_root.path().join("4x4-blank0-large.tilestar-tables"), "outdated").unwrap();
    let (tables, builds) =
        (Tables::cached(Cache::new(cache_root.path())), BuildRecorder(<_>::default()));
    let puzzle = Puzzle::auto(parse_state("14 9 6 2/13 8 3 0/12 1 10 11/5 4 15 7"));
    tables.expect(puzzle.goal(), 1_000_000_000);
    let _ =
        puzzle.with_tables(tables).with_time_limit(Duration::from_secs(2)).solve_observed(&builds);
    assert_eq!(builds.0.into_inner().unwrap(), [Tier::Small]);
}
