"""How many of the screen's pixels make one pixel of a window's layout."""

import ctypes
import sys

_APPKIT = "/System/Library/Frameworks/AppKit.framework/AppKit"


def screen_scale() -> int:
    """2 on a Retina screen, where VTK counts in physical pixels and does not tell how small they are."""
    return max(round(_backing_scale()), 1) if sys.platform == "darwin" else 1


def _backing_scale() -> float:
    """Cocoa's `[[NSScreen mainScreen] backingScaleFactor]`. That is the screen on which VTK opens its window."""
    cocoa = ctypes.CDLL(_APPKIT)
    cocoa.objc_getClass.restype = cocoa.sel_registerName.restype = ctypes.c_void_p
    send = cocoa.objc_msgSend
    send.argtypes, send.restype = (ctypes.c_void_p, ctypes.c_void_p), ctypes.c_void_p
    screen = send(cocoa.objc_getClass(b"NSScreen"), cocoa.sel_registerName(b"mainScreen"))
    send.restype = ctypes.c_double
    return send(screen, cocoa.sel_registerName(b"backingScaleFactor"))
