//! A hook of Trunk's. It turns `docs/` and the changelog into the site's folder `manual/`.
//!
//! For each method in `docs/choosing.md` it also writes `for/METHOD.html`, which leads to that method's page. The app
//! links there, and so needs no list of its own.

mod page;

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    let site = env::var_os("TRUNK_STAGING_DIR").ok_or_else(|| io::Error::other("this runs as a hook of Trunk"))?;
    for (path, content) in files(Path::new("."))? {
        let path = Path::new(&site).join("manual").join(path);
        fs::create_dir_all(path.parent().expect("it is in the manual"))?;
        fs::write(path, content)?;
    }
    Ok(())
}

/// The manual's files, by their paths in it.
fn files(checkout: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let docs = checkout.join("docs");
    let mut files = vec![("manual.css".into(), include_bytes!("manual.css").into())];
    for source in under(&docs)?.into_iter().chain([docs.join("../CHANGELOG.md")]) {
        let name = source.strip_prefix(&docs).expect("it starts so").to_string_lossy();
        let path = page::published(&name).expect("it is in the manual");
        let content = match name.ends_with(".md") {
            true => page::render(&name, &fs::read_to_string(&source)?).into(),
            false => fs::read(&source)?,
        };
        files.push((path, content));
    }
    for (method, address) in page::method_links(&fs::read_to_string(docs.join("choosing.md"))?) {
        files.push((format!("for/{method}.html"), page::redirect(&format!("../{address}")).into()));
    }
    Ok(files)
}

fn under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries: io::Result<Vec<_>> = fs::read_dir(path)?.map(|entry| under(&entry?.path())).collect();
    Ok(entries?.concat())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn every_link_leads_to_a_page_and_a_heading() {
        let files = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
        let texts: HashMap<_, _> =
            files.iter().map(|(path, bytes)| (&**path, String::from_utf8_lossy(bytes))).collect();
        let mut broken = Vec::new();
        for (path, html) in texts.iter().filter(|file| file.0.ends_with(".html")) {
            let addresses = html.split(" href=\"").skip(1).chain(html.split(" src=\"").skip(1));
            for address in addresses.filter_map(|rest| rest.split('"').next()).filter(|it| !it.starts_with("http")) {
                let (file, heading) = address.split_once('#').unwrap_or((address, ""));
                let target = if file.is_empty() { (*path).into() } else { page::resolve(path, file) };
                let has_heading = |html: &str| heading.is_empty() || html.contains(&format!(" id=\"{heading}\""));
                if !texts.get(&*target).is_some_and(|html| has_heading(html)) {
                    broken.push(format!("{path}: {address}"));
                }
            }
        }
        assert_eq!(broken, [""; 0]);
        assert!(texts.contains_key("for/gsva.html"));
    }
}
