//! Log services and disks, sound and failing.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tidemill::Sim;
use tidemill::journal::{Delivery, Entry, Journal, Sink, SyslogSink};

use crate::support::{TempMod, assert_mentions};

/// Each tick logs a line that tries to forge another, and one that is far too long for a message.
fn talker() -> TempMod {
    let script = r#"tm.system("talk", { pre = function()
      tm.log("short", "é\n30 <14>1 - - forged - - - forged")
      tm.log("long", string.rep("é <14>1 - - forged ", 2000))
    end })"#;
    TempMod::of("", script)
}

fn deliver(sim: &mut Sim, sink: impl Sink + 'static, ticks: u64) -> Delivery {
    sim.set_journal(Journal::new(sink));
    sim.step(ticks).unwrap();
    sim.take_journal().unwrap().finish()
}

fn listener() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

#[test]
fn each_record_is_one_framed_message() {
    let (listener, address) = listener();
    let receiver = std::thread::spawn(move || std::io::read_to_string(listener.accept().unwrap().0).unwrap());
    let delivery = deliver(&mut talker().start(), SyslogSink::connect(&address).unwrap(), 3);
    assert_eq!((delivery.lost, &delivery.problem), (0, &None));
    let stream = receiver.join().unwrap();
    let (mut rest, mut count) = (stream.as_str(), 0);
    while let Some((length, after)) = rest.split_once(' ') {
        let message;
        (message, rest) = after.split_at(length.parse().unwrap());
        let parts: Vec<_> = message.trim_end().splitn(8, ' ').collect();
        let entry = Entry::parse(parts[7]).unwrap();
        assert_eq!([parts[0], parts[3], parts[5], parts[6]], ["<14>1", "tidemill", &entry.event, "-"]);
        assert!(message.len() <= 8000 && entry.index == count);
        count += 1;
    }
    assert_eq!(count, delivery.records);
}

#[test]
fn a_receiver_that_is_not_there_loses_every_record() {
    // The near end of a connection holds a port on which nobody listens, and that no other test can be given.
    let (_listener, far_end) = listener();
    let connection = TcpStream::connect(far_end).unwrap();
    let address = connection.local_addr().unwrap().to_string();
    let delivery = deliver(&mut talker().start(), SyslogSink::connect(&address).unwrap(), 3);
    assert_eq!(delivery.lost, delivery.records);
    assert_mentions(&delivery.problem.unwrap(), &["refused"]);
}

#[test]
fn a_receiver_that_never_reads_lets_the_game_finish() {
    let (listener, address) = listener();
    let script = "tm.system('talk', { pre = function() tm.log('n', string.rep('x', 7000)) end })";
    let game = TempMod::of("", script);
    let mut options = game.options();
    // Waiting for the receiver takes longer than this, and is not the script's fault.
    options.limits.time = Some(Duration::from_millis(1500));
    let delivery = deliver(&mut Sim::new(&options).unwrap(), SyslogSink::connect(&address).unwrap(), 6000);
    assert!(delivery.lost > delivery.records / 2 && delivery.lost < delivery.records, "{delivery:?}");
    assert_mentions(&delivery.problem.unwrap(), &["slowly"]);
    drop(listener);
}

#[test]
fn a_receiver_that_comes_back_gets_the_later_records() {
    let (listener, address) = listener();
    let mut sim = talker().start();
    sim.set_journal(Journal::new(SyslogSink::connect(&address).unwrap()));
    sim.step(1).unwrap();
    listener.accept().unwrap().0.read_exact(&mut [0; 10]).unwrap();
    listener.set_nonblocking(true).unwrap();
    let (second, _) = eventually("a new connection", || {
        sim.step(1).unwrap();
        listener.accept().ok()
    });
    second.set_nonblocking(false).unwrap();
    let receiver = std::thread::spawn(|| std::io::read_to_string(second).unwrap());
    sim.step(1).unwrap();
    let delivery = sim.take_journal().unwrap().finish();
    assert!(delivery.lost > 0 && delivery.problem.is_some(), "{delivery:?}");
    assert_mentions(&receiver.join().unwrap(), &[&format!("tick={} ", sim.tick())]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_records_and_not_the_game() {
    let sink = tidemill::journal::FileSink::create("/dev/full".as_ref()).unwrap();
    let delivery = deliver(&mut talker().start(), sink, 200);
    assert_eq!(delivery.lost, delivery.records);
    assert_mentions(&delivery.problem.unwrap(), &["No space left"]);
}

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let mut looks = (0..400).map(|_| std::thread::sleep(Duration::from_millis(50)));
    looks.find_map(|()| look()).unwrap_or_else(|| panic!("waited in vain for {what}"))
}

#[test]
#[ignore = "needs rsyslogd"]
fn rsyslog_reads_every_record_as_rfc_5424() {
    let (game, address) = (talker(), listener().1);
    let [config, pid, output] = ["rsyslog.conf", "rsyslog.pid", "out.log"].map(|name| game.root().join(name));
    let text = include_str!("rsyslog.conf").replace("@PORT@", address.rsplit(':').next().unwrap());
    std::fs::write(&config, text.replace("@OUTPUT@", output.to_str().unwrap())).unwrap();
    let mut command = Command::new("/usr/sbin/rsyslogd");
    command.arg("-n").arg("-f").arg(config).arg("-i").arg(pid).stdout(Stdio::null());
    let _daemon = Daemon(command.spawn().unwrap());
    eventually("rsyslogd to listen", || TcpStream::connect(&address).ok());

    let delivery = deliver(&mut game.start(), SyslogSink::connect(&address).unwrap(), 200);
    assert_eq!((delivery.lost, &delivery.problem), (0, &None));
    let is_complete = |text: &String| text.matches('\n').count() as u64 >= delivery.records;
    let received = eventually("the records", || std::fs::read_to_string(&output).ok().filter(is_complete));
    let mut indexes = Vec::new();
    for line in received.lines() {
        let parts: Vec<_> = line.splitn(6, '|').collect();
        let entry = Entry::parse(parts[5]).unwrap();
        assert_eq!(parts[..4], ["1", "user.info", "tidemill", &entry.event]);
        assert!(parts[5].starts_with(parts[4]), "{line}");
        indexes.push(entry.index);
    }
    indexes.sort_unstable();
    assert_eq!(indexes, Vec::from_iter(0..delivery.records));
}
