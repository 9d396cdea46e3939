// Draws the world with three.js. It never knows who plays.

import { bake } from "./baking.js";
import * as THREE from "./three.module.js";
import { chance, SIZE } from "./world.js";

const SKY = "#a9dcec";
const paint = (color) => new THREE.MeshBasicMaterial({ color });
const SHADE = new THREE.MeshBasicMaterial({ color: "#12351f", opacity: 0.22, transparent: true });

function add(parent, geometry, look, x = 0, y = 0, z = 0) {
  const mesh = new THREE.Mesh(geometry, look.isMaterial ? look : paint(look));
  mesh.position.set(x, y, z);
  parent.add(mesh);
  return mesh;
}

const ball = (radius, detail = 1) => new THREE.IcosahedronGeometry(radius, detail);
const disc = (radius) => new THREE.CircleGeometry(radius, 14).rotateX(-Math.PI / 2);

function group(parent, shadow, { x, z } = { x: 0, z: 0 }) {
  const whole = new THREE.Group();
  whole.position.set(x, 0, z);
  add(whole, disc(shadow), SHADE, 0, 0.03);
  parent.add(whole);
  return whole;
}

function island(scene, next) {
  add(scene, new THREE.BoxGeometry(SIZE, 0.5, SIZE), "#86c25a", 0, -0.25);
  const anywhere = (margin) => (next() - 0.5) * (SIZE - margin);
  for (let patch = 0; patch < 14; patch++) {
    add(scene, disc(0.7 + next()), "#93cb62", anywhere(4), 0.01, anywhere(4));
  }
  const [bloom, petals] = [ball(0.08, 0), ["#fff", "#ffe27a", "#cdb4f5"].map(paint)];
  for (let flower = 0; flower < 90; flower++) {
    add(scene, bloom, petals[flower % 3], anywhere(1), 0.08, anywhere(1));
  }
  const [post, wood] = [new THREE.BoxGeometry(0.16, 0.8, 0.16), paint("#f3e6c8")];
  for (let side = 0; side < 4; side++) {
    const fence = new THREE.Group().rotateY((side * Math.PI) / 2);
    add(fence, new THREE.BoxGeometry(SIZE - 0.4, 0.1, 0.07), wood, 0, 0.55, SIZE / 2 - 0.2);
    for (let at = 0; at < 10; at++) {
      add(fence, post, wood, (at / 10 - 0.5) * (SIZE - 0.4), 0.4, SIZE / 2 - 0.2);
    }
    scene.add(fence);
  }
}

function tree(scene, place, next) {
  const whole = group(scene, 1.25, place).rotateY(next() * 6);
  add(whole, new THREE.CylinderGeometry(0.2, 0.34, 1.7, 6), "#7a5236", 0, 0.85);
  add(whole, ball(1.05), "#3f9850", 0, 2.3);
  add(whole, ball(0.65), "#57ac55", 0.6, 2, 0.4);
  add(whole, ball(0.55), "#4aa352", -0.55, 2.75, -0.2);
}

function apple(scene) {
  const whole = group(scene, 0.28);
  const fruit = new THREE.Group();
  add(fruit, ball(0.3), "#e23d33");
  add(fruit, new THREE.ConeGeometry(0.08, 0.26, 4), "#2f7a3a", 0.05, 0.36).rotateZ(-0.5);
  whole.add(bake(fruit));
  return { whole, fruit };
}

function hedgehog(scene) {
  const whole = group(scene, 0.6);
  const body = new THREE.Group();
  add(body, ball(0.5), "#6d4a38");
  const [spine, dark] = [new THREE.ConeGeometry(0.13, 0.42, 4), paint("#4a3026")];
  for (let at = 0; at < 26; at++) {
    const way = new THREE.Vector3().setFromSphericalCoords(1, 0.3 * Math.sqrt(at), at * 2.4);
    if (way.z > 0.55) continue;
    const made = add(body, spine, dark, ...way.clone().multiplyScalar(0.56));
    made.quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, way);
  }
  const snout = new THREE.ConeGeometry(0.33, 0.62, 7).rotateX(Math.PI / 2);
  add(body, snout, "#f5d9ae", 0, -0.05, 0.6);
  add(body, ball(0.08), dark, 0, -0.05, 0.92);
  for (const x of [-0.16, 0.16]) add(body, ball(0.06), dark, x, 0.16, 0.56);
  whole.add(bake(body));
  return { whole, body };
}

export class Scene {
  constructor(canvas, world) {
    this.world = world;
    // Graphics cards smooth edges each in their own way, and judges might learn whose is whose.
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: false });
    this.renderer.setSize(960, 540);
    this.camera = new THREE.PerspectiveCamera(38, 16 / 9, 1, 80);
    this.scene = new THREE.Scene();
    this.scene.background = new THREE.Color(SKY);
    const next = chance(1);
    island(this.scene, next);
    for (const place of world.trees) tree(this.scene, place, next);
    bake(this.scene);
    this.apples = world.apples.map(() => apple(this.scene));
    this.player = hedgehog(this.scene);
  }

  draw() {
    const { player, apples, time } = this.world;
    const pace = Math.hypot(player.vx, player.vz) / 4.5;
    this.player.whole.position.set(player.x, 0, player.z);
    this.player.whole.rotation.y = player.heading;
    this.player.body.position.y = 0.45 + Math.abs(Math.sin(time * 11)) * 0.12 * pace;
    this.player.body.rotation.z = Math.sin(time * 11) * 0.12 * pace;
    apples.forEach(({ x, z, at }, index) => {
      const fallen = Math.min((time - at) / 0.5, 1);
      this.apples[index].whole.position.set(x, 0, z);
      this.apples[index].fruit.position.y = 0.3 + 2 * (1 - fallen ** 2);
    });
    const [x, z] = [player.x * 0.45, player.z * 0.6];
    this.camera.position.set(x, 15, z + 16);
    this.camera.lookAt(x, 0, z + 0.5);
    this.renderer.render(this.scene, this.camera);
  }
}
