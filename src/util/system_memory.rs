//! The memory that the operating system grants to this process.

use std::sync::Mutex;

/// Memory that must remain allocatable for small allocations, such as those that print a result.
/// It exceeds glibc's largest `mmap` threshold, so that a probe does not raise that threshold.
const HEADROOM_BYTES: u64 = 33 << 20;

/// Returns whether the allocator grants `bytes` plus [`HEADROOM_BYTES`] now. This accounts for every
/// limit that fails allocations, such as `ulimit -v` and `ulimit -d`. No page is touched.
pub(crate) fn can_allocate(bytes: u64) -> bool {
    // Concurrent probes would count each other's reservations.
    static PROBE_LOCK: Mutex<()> = Mutex::new(());
    let _guard = PROBE_LOCK.lock();
    let mut probe = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes.saturating_add(HEADROOM_BYTES))
        .is_ok_and(|size| probe.try_reserve_exact(size).is_ok());
    std::hint::black_box(&probe);
    is_granted
}

/// Returns the least of the free memory of the machine, its container and its Slurm allocation.
pub(crate) fn query_available_memory() -> Option<u64> {
    let slurm_bytes = get_slurm_allocation(|name| std::env::var(name).ok());
    query_free_memory().into_iter().chain(slurm_bytes).min()
}

/// Returns the memory of the Slurm job on this node, which a cluster may enforce by polling rather
/// than by a control group. `get_variable` reads an environment variable.
fn get_slurm_allocation(get_variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    // Slurm states sizes in MiB, and 0 requests the whole node.
    let get_count = |name: &str| get_variable(name)?.parse::<u64>().ok().filter(|&count| count > 0);
    let mebibytes = get_count("SLURM_MEM_PER_NODE").or_else(|| {
        let cpu_count = get_count("SLURM_CPUS_PER_TASK").or(get_count("SLURM_CPUS_ON_NODE"));
        Some(get_count("SLURM_MEM_PER_CPU")?.saturating_mul(cpu_count.unwrap_or(1)))
    })?;
    Some(mebibytes.saturating_mul(1 << 20))
}

#[cfg(feature = "machine")]
fn query_free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let machine_bytes = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // Slurm and systemd limit the process's own control group, not the root group.
    let pid = sysinfo::get_current_pid().ok()?;
    let processes = sysinfo::ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(processes, false, sysinfo::ProcessRefreshKind::nothing());
    let group = system.process(pid).and_then(sysinfo::Process::cgroup_limits);
    // The group's page cache counts as used memory, but the kernel reclaims it on demand.
    let group_bytes = group.map(|group| group.total_memory.saturating_sub(group.rss));
    machine_bytes.map(|bytes| bytes.min(group_bytes.unwrap_or(u64::MAX)))
}

#[cfg(not(feature = "machine"))]
fn query_free_memory() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_allocation_is_read_from_the_job_environment() {
        let get_mebibytes = |variables: &[(&str, &str)]| {
            let get_variable = |name: &str| {
                variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string())
            };
            get_slurm_allocation(get_variable).map(|bytes| bytes >> 20)
        };
        let per_cpu = ("SLURM_MEM_PER_CPU", "500");
        assert_eq!(get_mebibytes(&[]), None);
        assert_eq!(get_mebibytes(&[("SLURM_MEM_PER_NODE", "0")]), None);
        assert_eq!(get_mebibytes(&[("SLURM_MEM_PER_NODE", "4096"), per_cpu]), Some(4096));
        assert_eq!(get_mebibytes(&[per_cpu]), Some(500));
        assert_eq!(get_mebibytes(&[per_cpu, ("SLURM_CPUS_ON_NODE", "4")]), Some(2000));
    }
}
