//! The shard scripts, with mocks of GNU parallel and sbatch that run their jobs sequentially.

use assert_cmd::assert::Assert;

use crate::test_directory::{TestDirectory, assert_stderr_contains, get_stdout};
use crate::{read_files, run_shell};

const MOCKS: &str = r#"
parallel() {
    echo "$2" >job-count
    shift 5
    while read -r shard; do "${@//\{shard\}/$shard}" </dev/null; done
}
sbatch() {
    local task_count=1 task script
    while [[ $1 != /dev/stdin ]]; do
        [[ $1 != --array ]] || task_count=${2#1-}
        shift
    done
    shift
    script=$(cat)
    for task in $(seq "$task_count"); do
        SLURM_ARRAY_TASK_ID=$task sh -c "$script" job "$@" >&2 || true
    done
    echo 1
}
export -f parallel sbatch
"#;

fn run_script(directory: &TestDirectory, name: &str, job_count: u32, arguments: &str) -> Assert {
    let path = format!("{}/scripts/bench_{name}.sh", env!("CARGO_MANIFEST_DIR"));
    run_shell(directory, &format!("{MOCKS} JOBS={job_count} bash '{path}' {arguments}"))
}

#[test]
fn parallel_run_resumes_with_another_job_count() {
    let directory = TestDirectory::new();
    run_script(&directory, "parallel", 2, "3 out --solvers manhattan").success();
    for (job_count, expected_job_count) in [(1, "1\n"), (3, "2\n")] {
        std::fs::remove_dir_all(directory.path().join("out/shard-2")).unwrap();
        let output = run_script(&directory, "parallel", job_count, "3 out --solvers manhattan");
        assert_stderr_contains(output, 0, "6 of 6 searches drawn");
        assert_eq!(directory.read_text("job-count"), expected_job_count);
    }
}

#[test]
fn memory_is_divided_among_running_shards_only() {
    let [one_job, many_jobs] = [1, 64].map(|job_count| {
        let directory = TestDirectory::new();
        run_script(&directory, "parallel", job_count, "1 out --solvers manhattan").success();
        let manifest = directory.read_text("out/shard-1/run.json");
        serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["limits"]["bytes"].as_u64()
    });
    assert_eq!(one_job.unwrap(), many_jobs.unwrap());
}

#[test]
fn refused_shards_are_not_merged() {
    // The Slurm script only submits jobs, so its exit code does not include theirs.
    for (name, expected_code) in [("parallel", 2), ("slurm", 0)] {
        let directory = TestDirectory::new();
        let output = run_script(&directory, name, 2, "2 out --solvers manhattan");
        assert_stderr_contains(output, 0, "6 of 6 searches drawn");
        let expected = read_files(&directory, "out");
        let output = run_script(&directory, name, 2, "2 out --solvers misplaced");
        assert!(!get_stdout(&output).contains("manhattan"));
        assert_stderr_contains(output, expected_code, "Not merged");
        assert_stderr_contains(
            run_script(&directory, name, 2, "3 out --solvers manhattan"),
            2,
            "SHARDS=2",
        );
        assert!(read_files(&directory, "out") == expected);
        assert!(!directory.path().join("out/shard-3").exists());
    }
}
