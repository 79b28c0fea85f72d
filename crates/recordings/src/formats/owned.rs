//! A frame that outlives its reader's buffers.

use super::{Capture, Frame};
use depth2cloud::Point;
use ndarray::Array2;

pub struct OwnedCapture {
    frame: OwnedFrame,
    values: Vec<f32>,
    rest: Capture<'static>,
}

impl OwnedCapture {
    pub fn of(capture: Capture) -> Self {
        let Capture { frame, values, step, camera, unit, offers } = capture;
        let rest = Capture { frame: Frame::Points(&[]), values: &[], step, camera, unit, offers };
        Self { frame: OwnedFrame::of(frame), values: values.into(), rest }
    }

    pub fn view(&self) -> Capture<'_> {
        Capture {
            frame: self.frame.view(),
            values: &self.values,
            step: self.rest.step,
            camera: self.rest.camera,
            unit: self.rest.unit,
            offers: self.rest.offers,
        }
    }
}

enum OwnedFrame {
    U16(Array2<u16>),
    F32(Array2<f32>),
    Points(Vec<Point>),
}

impl OwnedFrame {
    fn of(frame: Frame) -> Self {
        match frame {
            Frame::U16(depth) => Self::U16(depth.to_owned()),
            Frame::F32(depth) => Self::F32(depth.to_owned()),
            Frame::Points(points) => Self::Points(points.into()),
        }
    }

    fn view(&self) -> Frame<'_> {
        match self {
            Self::U16(depth) => Frame::U16(depth.view()),
            Self::F32(depth) => Frame::F32(depth.view()),
            Self::Points(points) => Frame::Points(points),
        }
    }
}
