//! Every kind of report in headless Chromium.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc;

use super::{FIT, with_names, with_table};
use crate::folder::Folder;
use crate::tools::missing;

const HOSTILE: &str = "<script>console.log(1)</script>,</title></svg><img src=x>,<script>";

/// What a browser made of a page.
struct Visit {
    dom: String,
    /// What it printed to the page's console, where errors and blocked requests appear.
    console: Vec<String>,
    requests: Vec<String>,
}

fn find_browser() -> Option<&'static str> {
    let works = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|output| output.status.success());
    let browser = ["chromium-browser", "google-chrome"].into_iter().find(works).unwrap_or("chromium");
    (!missing(&[browser, "--version"])).then_some(browser)
}

/// Serves the page from this process, which is the only host that the browser can reach.
fn visit(browser: &str, folder: &Folder, page: String) -> Visit {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, requests)) = (listener.local_addr().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            if let Some(request) = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().first() {
                let _ = sender.send(request.clone());
                let _ = write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}");
            }
        }
    });
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
    let output = Command::new(browser)
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--no-proxy-server",
        ])
        .args(["--disable-background-networking", "--disable-component-update", "--enable-logging=stderr"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .args(is_root.then_some("--no-sandbox"))
        .args(["--dump-dom", &format!("http://{address}/")])
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let console = log.lines().filter(|line| line.contains(":CONSOLE")).map(String::from).collect();
    Visit { dom: String::from_utf8(output.stdout).unwrap(), console, requests: requests.try_iter().collect() }
}

#[test]
fn reports_load_nothing_raise_no_errors_and_keep_names_as_text() {
    let Some(browser) = find_browser() else { return };
    let numbers = with_names(HOSTILE);
    let classes = with_table(HOSTILE, 150, |next| {
        let (a, b) = (next(), next());
        format!("{a},{b},{}", if a > b { "<img src=y>" } else { "好瓜\u{1}" })
    });
    let mut last = String::new();
    for (folder, command, charts) in [
        (&numbers, FIT, 5),
        (&numbers, "explain m.json data.csv", 4),
        (&numbers, "evaluate m.json data.csv", 3),
        (&numbers, "compare data.csv --method lm --epochs 5 --vary hidden=1,3 --repeats 3", 3),
        (&numbers, "approx sin(x) --range x=0:3 --hidden 3 --samples 20", 4),
        (&classes, "fit data.csv --method lbfgs --hidden 2", 4),
    ] {
        folder.ok(&format!("{command} --report r.html"));
        last = folder.read("r.html");
        let Visit { dom, console, requests } = visit(browser, folder, last.clone());
        assert_eq!((console, requests), (vec![], vec!["GET / HTTP/1.1".to_owned()]), "{command}");
        assert_eq!(dom.matches("<svg ").count(), charts, "{command}");
        assert!(!dom.contains("<script") && !dom.contains("<img"), "{command}");
        assert!(dom.contains("&lt;script&gt;") || command.starts_with("compare") || command.starts_with("approx"));
    }
    // The same checks do notice a page that tries to load something.
    let spoiled = visit(browser, &classes, last.replace("<h1>", "<img src=x><h1>"));
    assert!(!spoiled.console.is_empty() && spoiled.dom.contains("<img"));
}
