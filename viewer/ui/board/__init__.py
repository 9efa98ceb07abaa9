"""The 3D part of a window: drawing a scene, and finding what the pointer is on."""
