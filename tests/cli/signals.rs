//! Ctrl-C and the signals that end the program.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::harness::{Desk, reset_signals};

/// Starts a script, by way of some launcher, and waits until tetro is listening for signals.
fn start(desk: &Desk, launcher: &str, work: &str) -> Child {
    let mut child = reset_signals(&mut desk.command("sh"))
        .args(["-c", &format!("{launcher} \"$@\""), "sh"])
        .args(["tetro", "-e", "echo ready", "-e", work])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let stdout = child.stdout.as_mut().unwrap();
    BufReader::new(stdout).skip_until(b'\n').unwrap();
    child
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

#[track_caller]
fn assert_dies_of(mut child: Child, signal: Signal) {
    send(&child, signal);
    // Waiting would close its input, and that might end it first.
    let _stdin = child.stdin.take();
    wait_until(&mut child, |child| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
}

/// Waits for something to hold of a child, and ends the child and the test if it never does.
#[track_caller]
fn wait_until(child: &mut Child, holds: impl Fn(&mut Child) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds(child) {
        if Instant::now() > deadline {
            child.kill().unwrap();
            panic!("the child kept the test waiting");
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn ctrl_c_ends_long_work_so_that_a_shells_loop_stops_too() {
    for work in ["repeat 1e15 { }", "bag 1e15 --tally"] {
        assert_dies_of(start(&Desk::new(), "exec", work), Signal::SIGINT);
    }
}

#[test]
fn ctrl_c_is_heard_while_waiting_on_a_pipe() {
    let desk = Desk::new();
    desk.shell("mkfifo pipe").text();
    for work in [
        "verify @-",
        "verify @pipe",
        "weights @pipe",
        "bag 7 --out pipe",
    ] {
        assert_dies_of(start(&desk, "exec", work), Signal::SIGINT);
    }
}

#[test]
fn a_named_pipe_is_read_and_written_whole() {
    let desk = Desk::new();
    let outcome = desk.shell("mkfifo pipe; tetro bag 7e5 --out pipe & tetro verify @pipe --json");
    assert_eq!(outcome.json()["count"], 700_000);
}

#[test]
fn a_signal_during_a_write_leaves_the_old_file_and_nothing_else() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        for endless in ["repeat 1e15 { }", "verify @-"] {
            let desk = Desk::new()
                .with("old.txt", "old")
                .with("slow.tetro", endless);
            let mut child = start(&desk, "exec", "run slow.tetro --out old.txt");
            wait_until(&mut child, |_| desk.files().len() == 3);

            assert_dies_of(child, signal);
            assert_eq!(desk.files(), ["old.txt", "slow.tetro"]);
            assert_eq!(desk.read("old.txt"), "old");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    use std::io::Write;

    for (launcher, signal) in [
        ("exec nohup", Signal::SIGHUP),
        ("trap '' INT; exec", Signal::SIGINT),
    ] {
        let mut child = start(&Desk::new(), launcher, "verify @-");
        send(&child, signal);
        child.stdin.take().unwrap().write_all(b"LJO").unwrap();
        wait_until(&mut child, |child| child.try_wait().unwrap().is_some());
        assert!(child.wait().unwrap().success(), "{signal}");
    }
}
