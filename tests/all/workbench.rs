//! `anura open`: who gets in and what they reach. What is done on its page is tested in `tests/workbench`.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

const OIL: &str = "shear rate [1/s],viscosity [Pa s]\n1,2\n10,2\n100,2\n";

pub struct Open {
    server: Child,
    host: String,
    /// With the token.
    base: String,
}

impl Drop for Open {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

impl Open {
    pub fn of(mut command: Command) -> Self {
        let (mut server, mut line) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let (host, token) = line.trim_end().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { server, host: host.into(), base: format!("/{token}") }
    }

    fn new(lab: &Lab, target: &str) -> Self {
        Self::of(lab.command(&format!("open {target} --no-browser")))
    }

    /// The status and the whole response.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length =
            if head.contains("Content-Length") { String::new() } else { format!("Content-Length: {}\r\n", body.len()) };
        write!(stream, "{head}\r\n{length}Connection: close\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        self.send(&format!("{method} {}{path} HTTP/1.1\r\nHost: {}", self.base, self.host), body)
    }

    fn post(&self, path: &str, body: Value) -> Value {
        serde_json::from_str(self.ask("POST", path, &body.to_string()).1.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    pub fn html(&self, place: Value) -> String {
        self.post("view", place)["html"].as_str().unwrap().into()
    }

    /// The refusal, if there is one.
    fn edit(&self, gesture: Value, fields: Value) -> Option<String> {
        let request = json!({ "revision": self.post("view", json!({ "view": "files" }))["revision"], "gesture": gesture, "fields": fields });
        self.post("edit", request)["refusal"].as_str().map(str::to_string)
    }
}

#[test]
fn only_the_printed_address_gets_in() {
    let lab = Lab::new();
    let [open, other] = [(); 2].map(|()| Open::new(lab.write("a.csv", OIL), ""));
    let (host, base) = (&open.host, &open.base);
    assert!(host.starts_with("127.0.0.1:") && base.len() == 34 && *base != other.base);
    let (status, page) = open.ask("GET", "", "");
    assert!(
        status == 200 && page.contains("default-src 'none'; script-src 'self'") && !page.contains("unsafe"),
        "{page}"
    );
    assert_eq!(open.send(&format!("POST {base}status HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}"), "").0, 200);
    for path in [
        "",
        "style.css",
        "script/main.js",
        "view",
        "edit",
        "status",
        "save",
        "upload/b.csv",
        "report/report.html",
        "other",
    ] {
        for head in [
            format!("/{path} HTTP/1.1\r\nHost: {host}"),
            format!("{}{path} HTTP/1.1\r\nHost: {host}", other.base),
            format!("{base}{path} HTTP/1.1\r\nHost: anura.example:{}", host.rsplit(':').next().unwrap()),
            format!("{base}{path} HTTP/1.0"),
            format!("{base}{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{}", other.host),
            format!("{base}{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: null"),
        ] {
            ["GET", "POST"]
                .iter()
                .for_each(|method| assert_eq!(open.send(&format!("{method} {head}"), "").0, 403, "{head}"));
        }
    }
    assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_the_loopback_address_alone() {
    let lab = Lab::new();
    let open = Open::new(&lab, "");
    let port = format!(":{:04X}", open.host.rsplit(':').next().unwrap().parse::<u16>().unwrap());
    let sockets =
        ["tcp", "tcp6"].map(|own| std::fs::read_to_string(format!("/proc/net/{own}")).unwrap_or_default()).concat();
    let listening = sockets
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .filter(|own| own[1].ends_with(&port) && own[3] == "0A");
    assert_eq!(Vec::from_iter(listening.map(|own| own[1].to_string())), [format!("0100007F{port}")]);
    lab.fails(&format!("open --no-browser --port {}", open.host.rsplit(':').next().unwrap()), &["cannot be used"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_started_with_an_address_that_works_once() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new();
    let launcher = lab.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > launched\n").path("bin/xdg-open");
    std::fs::set_permissions(launcher, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = lab.command("open");
    command.env("PATH", lab.path("bin"));
    let open = Open::of(command);
    let launched = (0..6000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::read_to_string(lab.path("launched")).ok().filter(|own| own.ends_with('\n'))
    });
    let path = launched.unwrap().trim_end().strip_prefix(&format!("http://{}", open.host)).unwrap().to_string();
    assert!(!open.base.contains(&path));
    let [(first, answer), (second, _)] =
        [(); 2].map(|()| open.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", open.host), ""));
    assert!((first, second) == (303, 403) && answer.contains(&format!("location: {}\r\n", open.base)));
}

#[test]
fn a_request_reaches_only_the_folder_and_what_the_study_names() {
    const STUDY: &str = "format = 1\n[steps.oil]\nkind = 'flow-curve'\nfiles = '../named/*.csv'\n";
    let lab = Lab::new();
    lab.write("named/a.csv", OIL)
        .write("secret.csv", "hidden [m]\n1\n2\n3\n")
        .write("own/b.csv", OIL)
        .write("own/study.toml", STUDY);
    #[cfg(unix)]
    for (target, link) in [("../secret.csv", "own/link.csv"), ("..", "own/up")] {
        std::os::unix::fs::symlink(target, lab.path(link)).unwrap();
    }
    let (open, secret) = (Open::new(&lab, "own"), lab.path("secret.csv").display().to_string());
    let links = ["link.csv", "*.csv", "up/secret.csv", "*/secret.csv"].into_iter().filter(|_| cfg!(unix));
    for path in
        ["../secret.csv", "../*.csv", "x/../../secret.csv", "../named/../secret.csv", &secret].into_iter().chain(links)
    {
        let texts = [
            format!("{STUDY}specimens = '{path}'"),
            format!("{STUDY}specimens = ['{path}', {{ file = 'a' }}]"),
            format!("{STUDY}[[layouts]]\nfiles = ['{path}']"),
            format!("{STUDY}[steps.b]\nkind = 'series'\n\"fil\\u0065s\" = ['b.csv', '{path}']"),
        ];
        let edits = texts.map(|text| (json!("rewrite"), json!([["text", text]]))).into_iter().chain([
            (json!({ "set": { "step": "oil" } }), json!([["files", path]])),
            (json!({ "add-files": "oil" }), json!([["files", path]])),
            (json!("predict"), json!([["model", "series files"], ["source", path]])),
        ]);
        edits.for_each(|(gesture, fields)| {
            assert!(open.edit(gesture, fields).unwrap().contains("outside the folder"), "{path}")
        });
        assert!(!open.html(json!({ "view": "preview", "file": path })).contains("hidden ["), "{path}");
    }
    assert_eq!(lab.read("own/study.toml"), STUDY);
    assert!(open.html(json!({ "view": "preview", "file": "../named/a.csv" })).contains("What viscosity holds"));
    assert_eq!(open.edit(json!({ "set": { "step": "oil" } }), json!([["files", "../named/a.csv\nb.csv"]])), None);

    assert!(open.post("save", json!({}))["notice"].is_string());
    assert_eq!(open.ask("GET", "report/report.html", "").0, 200);
    for path in [
        "report/../../../secret.csv",
        "report/..%2F..%2F..%2Fsecret.csv",
        &format!("report/{secret}"),
        "script/..%2Fmod.rs",
    ] {
        assert_eq!(open.ask("GET", path, "").0, 404, "{path}");
    }
}

#[test]
fn an_upload_adds_a_file_and_nothing_else() {
    let lab = Lab::new();
    lab.write("own/a.csv", OIL);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", lab.path("own/up")).unwrap();
    let open = Open::new(&lab, "own");
    for name in ["a.csv", "..%2Fb.csv", "%2Fb.csv", "x%5C..%5Cb.csv", ".hidden", "study.toml", "Study.TOML", "nul.csv"]
        .into_iter()
        .chain(cfg!(unix).then_some("up/b.csv"))
    {
        assert_eq!(open.ask("POST", &format!("upload/{name}"), "other").0, 422, "{name}");
    }
    let (status, refusal) = open.send(
        &format!(
            "POST {}upload/b.csv HTTP/1.1\r\nHost: {}\r\nContent-Length: {}",
            open.base,
            open.host,
            (512 << 20) + 1
        ),
        "",
    );
    assert!(status == 413 && refusal.contains("limit of 536870912"), "{refusal}");
    assert_eq!(["a.csv", "wet/b%20c.csv"].map(|name| open.ask("POST", &format!("upload/{name}"), OIL).0), [200; 2]);
    assert_eq!(["own/a.csv", "own/wet/b c.csv"].map(|name| lab.read(name)), [OIL; 2]);
    assert_eq!(
        ["", "own"].map(|name| std::fs::read_dir(lab.path(name)).unwrap().count()),
        [1, 2 + usize::from(cfg!(unix))]
    );
}

#[cfg(unix)]
#[test]
fn the_study_is_saved_by_a_rename_and_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let lab = Lab::new();
    lab.write("kept/real.toml", "format = 1 # mine\n");
    std::fs::set_permissions(lab.path("kept/real.toml"), std::fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("kept/real.toml", lab.path("frogs.toml")).unwrap();
    let (open, mut before) = (Open::new(&lab, ""), std::fs::File::open(lab.path("kept/real.toml")).unwrap());
    assert_eq!(open.edit(json!({ "set": "study" }), json!([["title", "Frogs"]])), None);
    assert_eq!(std::io::read_to_string(&mut before).unwrap(), "format = 1 # mine\n");
    assert_eq!(lab.read("kept/real.toml"), "format = 1 # mine\ntitle = \"Frogs\"\n");
    assert!(lab.path("frogs.toml").is_symlink() && lab.path("frogs.toml").metadata().unwrap().mode() & 0o777 == 0o640);

    let latin = b"format = 1 # 20 \xb0C\n";
    lab.write("kept/real.toml", latin);
    assert!(open.edit(json!({ "set": "study" }), json!([["title", "Toads"]])).unwrap().contains("not UTF-8"));
    assert_eq!(std::fs::read(lab.path("frogs.toml")).unwrap(), latin);
    lab.fails("open kept/a.csv", &["neither a folder nor a study"]);
}

#[test]
fn a_layout_holds_for_its_files_in_every_step_unless_the_step_says_otherwise() {
    let lab = Lab::new();
    lab.write("a.csv", "A,B,C\n1,2000,5\n10,2000,5\n100,2000,5\n").write("b.csv", OIL);
    let layout =
        "[[layouts]]; files = 'a.*'; columns = { shear_rate = 'A [1/s]', viscosity = 'B [mPa s]', force = 'C [N]' }";
    let step = |name: &str| format!("[steps.{name}]; kind = 'flow-curve'; model = 'newtonian'");
    let steps = lab
        .study(&format!(
            "{layout}; {}; files = '*.csv'; {}; files = './a.csv'; columns.viscosity = 'C [Pa s]'",
            step("both"),
            step("own")
        ))
        .steps();
    [(&steps["both"]["records"][0], 2.0), (&steps["both"]["records"][1], 2.0), (&steps["own"], 5.0)]
        .into_iter()
        .for_each(|(own, expected)| near(value(own, "viscosity"), expected, 1e-9));
    for (more, phrase) in [
        ("radius = '1 mm'", "no key is named `radius`"),
        ("header_row = 'x'", "whole number"),
        ("[[layouts]]; files = 'a.csv'", "two layouts"),
        ("[[layouts]]; files = '*.txt'", "no file matches"),
    ] {
        lab.study(&format!("{layout}; {more}; {}; files = 'a.csv'", step("oil")));
        ["check", "run"].iter().for_each(|command| lab.fails(&format!("{command} study.toml"), &[phrase]));
    }
}

#[test]
#[ignore = "needs Chromium, the corpus, and `npm ci` in tests/workbench"]
fn every_gesture_and_every_kind_work_in_chromium() {
    let folder = format!("{ROOT}/tests/workbench");
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let mut node = Command::new("node");
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"])
        .args(files.filter(|own| own.to_string_lossy().ends_with(".test.js")));
    let output = node
        .current_dir(folder)
        .env("ANURA", env!("CARGO_BIN_EXE_anura"))
        .output()
        .expect("Node should be on the PATH");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && printed.contains("✔ track is set up and run"),
        "{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
