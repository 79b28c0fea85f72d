//! The libraries' advice names their own settings. Here it names the flags that set them.

const FLAGS: [(&str, &str); 16] = [
    ("`allow_mixed_sizes`", "--allow-mixed-sizes"),
    ("`background`", "--background"),
    ("`box`", "--box"),
    ("`camera`", "--camera"),
    ("`channels`", "--channels"),
    ("`columns`", "--columns"),
    ("`depth_unit`", "--depth-unit"),
    ("`floor`", "--floor"),
    ("`range`", "--range"),
    ("`resume`", "--resume"),
    ("`topic`", "--topic"),
    ("`up`", "--up"),
    ("allow it with `Overlap::Allow`", "give --allow-trained"),
    ("another folder for the cache", "another folder with --cache"),
    ("inspect the data for odd clips", "look for odd clips with `pointact inspect`"),
    ("split `none` with K folds", "`--split none --folds K`"),
];

/// Only lines of advice change, since the others quote the user's own names and files.
pub fn with_flags(message: &str) -> String {
    let translate = |line: &str| match line.starts_with("  help: ") {
        true => {
            FLAGS.iter().fold(line.to_owned(), |line, (setting, flag)| line.replace(setting, flag))
        }
        false => line.to_owned(),
    };
    message.split_inclusive('\n').map(translate).collect()
}
