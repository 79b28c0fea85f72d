//! What each operation takes and gives. The engines rely on these checks.

use crate::{Operation, Pooled};

const MAX_AXES: usize = 6;
const MAX_LAYERS: usize = 16;
/// No size is past this, so that products of a few cannot overflow.
const MAX_SIZE: usize = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inferred {
    pub shape: Vec<usize>,
    /// For indices: how many points they choose among.
    pub among: Option<usize>,
    /// Numbers in its value, or in what it needs on the way if that is more.
    pub largest: u128,
    /// About how many multiplications it takes.
    pub work: u128,
}

type Checked<T> = Result<T, &'static str>;

fn require(holds: bool, problem: &'static str) -> Checked<()> {
    if holds { Ok(()) } else { Err(problem) }
}

pub fn count(shape: &[usize]) -> u128 {
    shape.iter().fold(1, |count, &size| count.saturating_mul(size as u128))
}

fn are_sizes(sizes: &[usize]) -> bool {
    sizes.iter().all(|size| (1..=MAX_SIZE).contains(size))
}

/// A value of which each number takes `cost` multiplications.
fn numbers(shape: Vec<usize>, cost: usize) -> Checked<Inferred> {
    let sound = (1..=MAX_AXES).contains(&shape.len()) && are_sizes(&shape);
    require(sound, "a value has 1 to 6 axes, each of a size from 1 to 2^30")?;
    let largest = count(&shape);
    Ok(Inferred { shape, among: None, largest, work: largest.saturating_mul(cost as u128) })
}

fn size(shape: &[usize], axis: usize) -> Checked<usize> {
    shape.get(axis).copied().ok_or("there is no such axis")
}

fn with_size(shape: &[usize], axis: usize, new: usize) -> Checked<Vec<usize>> {
    size(shape, axis)?;
    Ok([&shape[..axis], &[new], &shape[axis + 1..]].concat())
}

/// The leading axes, the rows and the columns.
fn matrices(shape: &[usize]) -> Checked<(&[usize], usize, usize)> {
    let (leading, &[rows, columns]) =
        shape.split_last_chunk().ok_or("it needs two axes or more")?;
    Ok((leading, rows, columns))
}

fn clouds(shape: &[usize]) -> Checked<(&[usize], usize)> {
    let (leading, points, axes) = matrices(shape)?;
    require(axes == 3, "points are [.., points, 3]").map(|()| (leading, points))
}

pub fn infer(operation: &Operation, inputs: &[&Inferred]) -> Checked<Inferred> {
    use Operation::*;
    let indexed = matches!((operation, inputs.len()), (Gather, _) | (PooledMlp { .. }, 3 | 4));
    for (at, input) in inputs.iter().enumerate() {
        let fits = input.among.is_some() == (indexed && at + 1 == inputs.len());
        require(fits, "indices go last into `gather` and `pooled_mlp`, and nowhere else")?;
    }
    let shapes: Vec<_> = inputs.iter().map(|input| &input.shape[..]).collect();
    let among = inputs.last().and_then(|input| input.among);
    match (operation, &shapes[..]) {
        (Input { shape } | Learned { shape, .. }, []) | (Custom { shape, .. }, _) => {
            numbers(shape.clone(), 1)
        }
        (Constant { shape, values }, []) => {
            let fits = count(shape) == values.len() as u128 && values.iter().all(|v| v.is_finite());
            require(fits, "it needs a finite value for each place in its shape")?;
            numbers(shape.clone(), 1)
        }
        (&Slice { axis, start, length, step }, [shape]) => {
            let reach = count(&[length.saturating_sub(1), step]);
            let near = reach < MAX_SIZE as u128 && start.unsigned_abs() < MAX_SIZE as u32;
            require(near && are_sizes(&[step]), "its step or its reach is out of range")?;
            let padded = with_size(shape, axis, reach as usize + 1)?;
            Ok(Inferred { largest: count(&padded), ..numbers(with_size(shape, axis, length)?, 1)? })
        }
        (Reshape { shape }, [from]) => {
            require(count(shape) == count(from), "the new shape holds another count of numbers")?;
            numbers(shape.clone(), 1)
        }
        (&Concat { axis }, [first, ..]) => {
            let mut total = 0;
            for shape in &shapes {
                let alike = with_size(shape, axis, 1)? == with_size(first, axis, 1)?;
                require(alike, "they may differ only along the axis")?;
                total = shape[axis].saturating_add(total);
            }
            numbers(with_size(first, axis, total)?, 1)
        }
        (&Transpose { axes: [a, b] }, [shape]) => {
            require(a != b, "it needs two different axes")?;
            numbers(with_size(&with_size(shape, a, size(shape, b)?)?, b, shape[a])?, 1)
        }
        (&Linear { outputs, .. }, [shape]) => {
            numbers(with_size(shape, shape.len() - 1, outputs)?, shape[shape.len() - 1])
        }
        (BatchNorm { .. } | LayerNorm { .. } | Relu | Gelu | Abs | Dropout, [shape]) => {
            numbers(shape.to_vec(), 8)
        }
        (&Softmax { axis }, [shape]) => size(shape, axis).and(numbers(shape.to_vec(), 16)),
        (Add | Subtract | Multiply, [left, right]) => {
            let pairs = left.iter().zip(*right);
            let fit = pairs.clone().all(|(a, b)| a == b || *a == 1 || *b == 1);
            require(fit && left.len() == right.len(), "each axis must agree, or be 1 on one side")?;
            numbers(pairs.map(|(a, b)| *a.max(b)).collect(), 8)
        }
        (MatMul, [left, right]) => {
            let ((leading, rows, inner), right) = (matrices(left)?, matrices(right)?);
            require((leading, inner) == (right.0, right.1), "it takes [.., m, k] and [.., k, n]")?;
            numbers([leading, &[rows, right.2]].concat(), inner)
        }
        (&Reduce { axis, .. }, [shape]) => {
            let along = size(shape, axis)?;
            numbers([&shape[..axis], &shape[axis + 1..]].concat(), along)
        }
        (&Sample { count }, [shape]) => {
            let (leading, points) = clouds(shape)?;
            require(count <= points, "it cannot pick more points than there are")?;
            Ok(Inferred { among: Some(points), ..numbers([leading, &[count]].concat(), points)? })
        }
        (&Group { radius, neighbours, .. }, [points, centres]) => {
            let ((leading, points), centres) = (clouds(points)?, clouds(centres)?);
            require(leading == centres.0, "each cloud needs its own centres")?;
            require(radius > 0.0 && radius.powi(2).is_normal(), "the radius must be positive")?;
            let members = numbers([leading, &[centres.1, neighbours]].concat(), 1)?;
            let work = count(leading) * count(&[centres.1, points]);
            // The search also keeps each one's distance, and on libtorch an index has 64 bits.
            let largest = members.largest.saturating_mul(3);
            Ok(Inferred { among: Some(points), largest, work, ..members })
        }
        (Gather, [rows, indices]) => {
            let (leading, points, channels) = matrices(rows)?;
            let fits = among == Some(points) && indices.starts_with(leading);
            require(fits && indices.len() > leading.len(), "the indices are of other clouds")?;
            numbers([indices, &[channels][..]].concat(), 1)
        }
        (PooledMlp { widths, .. }, [_, ..]) => pooled_mlp(widths, &shapes, among),
        _ => Err("it takes another number of inputs"),
    }
}

fn pooled_mlp(widths: &[usize], shapes: &[&[usize]], among: Option<usize>) -> Checked<Inferred> {
    let sound = (1..=MAX_LAYERS).contains(&widths.len()) && are_sizes(widths);
    require(sound, "it has 1 to 16 layers, each of a width from 1")?;
    let Pooled { points, features, groups } = Pooled::of(shapes).ok_or("it has too many inputs")?;
    let (leading, points) = clouds(points)?;
    let (of_clouds, of_points, channels) = features.map_or(Ok((leading, points, 0)), matrices)?;
    require((of_clouds, of_points) == (leading, points), "each point needs its own features")?;
    let (mut shape, mut members_a_cloud) = (leading.to_vec(), points as u128);
    if let Some([centres, members]) = groups {
        let (centres, members) = (clouds(centres)?, matrices(members)?);
        let fits = centres == (leading, members.1) && members.0 == leading && among == Some(points);
        require(fits, "the groups are of other points or centres")?;
        shape.push(members.1);
        members_a_cloud = count(&[members.1, members.2]);
    }
    shape.push(widths[widths.len() - 1]);

    let pooled = numbers(shape, 1)?;
    let projected = count(leading) * count(&[points, widths[0]]);
    let a_member: u128 = widths.windows(2).map(count).sum::<u128>() + widths[0] as u128;
    let work = projected * (3 + channels as u128) + count(leading) * members_a_cloud * a_member;
    Ok(Inferred { largest: pooled.largest.max(projected), work, ..pooled })
}
