// Light is worked out once, and not for each pixel, which suits a slow graphics card.

import * as THREE from "./three.module.js";

const TO_THE_SUN = new THREE.Vector3(-4, 9, 6).normalize();
const [SUN, SKY, GROUND] = ["#fff3d6", "#fff", "#7d9a6a"].map((each) => new THREE.Color(each));
const LIT = new THREE.MeshBasicMaterial({ vertexColors: true });

function lightOn(normal) {
  const direct = SUN.clone().multiplyScalar(0.6 * Math.max(normal.dot(TO_THE_SUN), 0));
  const diffuse = GROUND.clone().lerp(SKY, (normal.y + 1) / 2);
  return diffuse.multiplyScalar(0.48).add(direct);
}

/** Turns all that is opaque in a group, which must not have been moved yet, into one lit mesh. */
export function bake(group) {
  const [corners, colours] = [[], []];
  group.updateMatrixWorld();
  for (const mesh of group.getObjectsByProperty("isMesh", true)) {
    if (mesh.material.transparent) continue;
    const shape = mesh.geometry.index ? mesh.geometry.toNonIndexed() : mesh.geometry.clone();
    shape.applyMatrix4(mesh.matrixWorld).computeVertexNormals();
    const { position, normal } = shape.attributes;
    corners.push(...position.array);
    for (let at = 0; at < normal.count; at++) {
      const light = lightOn(new THREE.Vector3().fromBufferAttribute(normal, at));
      colours.push(...light.multiply(mesh.material.color));
    }
    mesh.removeFromParent();
  }
  const whole = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(corners, 3))
    .setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  return group.add(new THREE.Mesh(whole, LIT));
}
