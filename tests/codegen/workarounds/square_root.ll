; The root of 0x469BA44C2A0737A2 lies very near the midpoint of two doubles. The words are the lower halves.
; arch: gfx942 gfx1200
; avoided-in: passes/square_roots.py
; words: [0x2A0737A2] * 64
; symptom: result 0x11D0ABB9
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %half = insertelement <2 x i32> <i32 poison, i32 u0x469BA44C>, i32 %x, i32 0
  %number = bitcast <2 x i32> %half to double
  %root = call double @llvm.sqrt(double %number)
  %bits = bitcast double %root to i64
  %new = trunc i64 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
