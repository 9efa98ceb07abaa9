"use strict";
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const canvas = document.querySelector("canvas");
const gl = canvas.getContext("webgl2");

const VERTEX = `#version 300 es
uniform mat3 turn, axes; uniform vec3 shift, eye; uniform vec4 lens;
layout(location = 0) in vec3 point; layout(location = 1) in vec3 normal;
out vec3 seen, facing, local;
void main() {
  seen = (turn * point + shift) * axes - eye;
  facing = turn * normal * axes;
  local = point;
  gl_Position = vec4(seen.xy * lens.xy, seen.z * lens.z + lens.w, -seen.z);
}`;
const FRAGMENT = `#version 300 es
precision highp float;
uniform vec3 colour, lights[3]; uniform float shadow;
in vec3 seen, facing, local; out vec4 pixel;
void main() {
  vec3 normal = normalize(facing), lit = 0.47 * mix(colour, vec3(1), 0.1);
  for (int i = 0; i < 3; i++) {
    float glint = max(dot(reflect(normalize(lights[i]), normal), normalize(seen)), 0.0);
    lit += 0.72 * colour * max(dot(normal, lights[i]), 0.0) + 0.4 * length(lights[i]) * pow(glint, 28.0);
  }
  vec2 inside = 1.0 - smoothstep(0.45, 1.0, abs(local.xy));
  pixel = shadow > 0.0 ? vec4(colour, 1) * shadow * inside.x * inside.y : vec4(lit, 1);
}`;
const FLOOR = { points: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], normals: Array(12).fill(1), triangles: [0, 1, 2, 0, 2, 3] };

const radians = (degrees) => (degrees * Math.PI) / 180;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
const sides = [0, 1, 2].map((axis) => data.box[axis + 3] - data.box[axis]);
const middle = [0, 1, 2].map((axis) => data.box[axis] + sides[axis] / 2);
const view = { azimuth: data.angles[0], elevation: data.angles[1], zoom: 1, pan: [0, 0], solution: 0, hidden: new Set() };
let uniforms, meshes, floor, frame = 0, lastFrame = 0, cubesPerPixel = 0;

function upload({ points, normals, triangles }) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  [points, normals].forEach((values, location) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(triangles), gl.STATIC_DRAW);
  return { array, count: triangles.length };
}

function prepare() {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const names = ["turn", "axes", "shift", "eye", "lens", "colour", "lights", "shadow"];
  uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
  gl.uniform3fv(uniforms.lights, data.lights.flat());
  gl.enable(gl.CULL_FACE);
  meshes = data.meshes.map(upload);
  floor = upload(FLOOR);
}

function aimCamera(spans) {
  const [around, above] = [radians(view.azimuth), radians(view.elevation)];
  const [c, s, level, rise] = [Math.cos(around), Math.sin(around), Math.cos(above), Math.sin(above)];
  const slope = Math.tan(radians(data.viewAngle / 2)), shape = canvas.width / canvas.height;
  const radius = Math.hypot(...spans) / 2;
  // A flat board that faces the camera is fitted to the frame; anything else gets room to turn.
  const faceOn = data.angles[1] === 90 ? Math.max(spans[0] / shape, spans[1]) * 0.64 : Infinity;
  const distance = Math.min((radius * 1.08) / Math.min(shape, 1), faceOn) / slope / view.zoom;
  const [near, far] = [Math.max(distance - 2 * radius, distance / 50), distance + 2 * radius];
  cubesPerPixel = (2 * distance * slope) / canvas.clientHeight;
  gl.uniformMatrix3fv(uniforms.axes, false, [-s, c, 0, -c * rise, -s * rise, level, c * level, s * level, rise]);
  gl.uniform3f(uniforms.eye, ...view.pan, distance);
  gl.uniform4f(uniforms.lens, 1 / slope / shape, 1 / slope, (far + near) / (near - far), (2 * far * near) / (near - far));
}

function paint(mesh, turn, shift, colour, shadow = 0) {
  gl.bindVertexArray(mesh.array);
  gl.uniformMatrix3fv(uniforms.turn, false, turn);
  gl.uniform3fv(uniforms.shift, shift);
  gl.uniform3fv(uniforms.colour, channels(colour));
  gl.uniform1f(uniforms.shadow, shadow);
  gl.drawElements(gl.TRIANGLES, mesh.count, gl.UNSIGNED_INT, 0);
}

function draw() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const { pieces } = data.solutions[view.solution], explosion = element("explode").valueAsNumber;
  const spans = sides.map((side, axis) => side + 2 * explosion * Math.max(0, ...pieces.map(({ away }) => away[axis])));
  gl.viewport(0, 0, width, height);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  aimCamera(spans);
  gl.disable(gl.DEPTH_TEST);
  const darkness = Math.min(0.1 + sides[2] / 10, 0.4) * (1 - 0.75 * Math.sqrt(explosion));
  paint(floor, [spans[0] * 0.72, 0, 0, 0, spans[1] * 0.72, 0, 0, 0, 1], [0, 0, -spans[2] / 2], "#202a42", darkness);
  gl.enable(gl.DEPTH_TEST);
  for (const piece of pieces.slice(0, element("added").valueAsNumber)) {
    if (view.hidden.has(piece)) continue;
    for (const [colour, mesh, turn, place] of [[piece.colour, ...piece.body], ...piece.prints]) {
      const shift = place.map((value, axis) => value + piece.away[axis] * explosion - middle[axis]);
      paint(meshes[mesh], data.turns[turn], shift, colour);
    }
  }
}

function redraw() {
  frame ||= requestAnimationFrame((now) => {
    frame = 0;
    if (element("turning").checked) {
      view.azimuth -= Math.min(now - lastFrame, 100) * 0.024;
      redraw();
    }
    lastFrame = now;
    draw();
  });
}

function legendButton(piece) {
  const button = Object.assign(document.createElement("button"), { textContent: piece.name, ariaPressed: "true" });
  Object.assign(button.style, { background: piece.colour, color: piece.ink });
  button.onclick = () => {
    if (!view.hidden.delete(piece)) view.hidden.add(piece);
    button.ariaPressed = String(!view.hidden.has(piece));
    redraw();
  };
  return button;
}

function showSolution(index) {
  view.solution = (index + data.solutions.length) % data.solutions.length;
  view.hidden.clear();
  const { title, pieces } = data.solutions[view.solution];
  element("title").textContent = title;
  element("added").max = pieces.length;
  element("added").value = pieces.length;
  element("legend").replaceChildren(...[...pieces].sort((a, b) => a.name.localeCompare(b.name)).map(legendButton));
  draw();
}

function zoom(factor) {
  view.zoom = clamp(view.zoom * factor, 0.2, 8);
  redraw();
}

function listen() {
  const pointers = new Map();
  const release = (event) => pointers.delete(event.pointerId);
  canvas.onpointerup = canvas.onpointercancel = canvas.onpointerleave = release;
  canvas.onpointerdown = (event) => pointers.set(event.pointerId, event);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other || event.shiftKey || event.buttons > 1) {
      const step = cubesPerPixel / pointers.size;
      view.pan = [view.pan[0] - right * step, view.pan[1] + down * step];
    } else {
      view.azimuth -= right * 0.35;
      view.elevation = clamp(view.elevation + down * 0.35, -90, 90);
    }
    const apart = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) + 1;
    zoom(other ? apart(event) / apart(last) : 1);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -100, 100) * 0.0012));
  };
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => { prepare(); redraw(); });
  element("controls").oninput = redraw;
  element("next").onclick = () => showSolution(view.solution + 1);
  element("previous").onclick = () => showSolution(view.solution - 1);
  document.onkeydown = ({ key, target }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step && target.type !== "range") showSolution(view.solution + step);
  };
  new ResizeObserver(draw).observe(canvas);
}

if (gl) {
  element("viewer").hidden = false;
  element("diagram").hidden = true;
  element("leaf").hidden = data.solutions.length === 1;
  element("explode").value = data.explosion;
  prepare();
  listen();
  showSolution(0);
}
