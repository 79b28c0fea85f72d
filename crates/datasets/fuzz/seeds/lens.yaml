image_width: 20
image_height: 18
camera_matrix:
  data: [10, 0, 9, 0, 10, 8, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  data: [-0.2, 0.1, 0, 0, 0]
