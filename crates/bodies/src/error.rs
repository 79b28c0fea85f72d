/// Why motion capture could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("not a BVH file: expected {expected}, but found {found:?}")]
    Syntax { expected: &'static str, found: String },
    #[error("it is cut short, in frame {0}")]
    Truncated(usize),
    #[error("it has a skeleton, but no frames")]
    NoFrames,
    #[error("it is past the limit of {0}")]
    Limit(&'static str),
    #[error(
        "its skeleton has no {0}\n  help: it needs joints named like Head, LeftHand or l_wrist, and RightFoot or r_ankle"
    )]
    Lacks(&'static str),
}
