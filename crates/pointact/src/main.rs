//! `pointact`, which starts without libtorch.

fn main() {
    pointact::main(&pointact::HandOver)
}
