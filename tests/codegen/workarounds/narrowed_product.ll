; -1 * 0 is -0, but not once the conversion has made it -1 * 0 + 0.
; arch: gfx942 gfx1030
; avoided-in: passes/native_arithmetic.py
; words: [0xBF800000] * 64
; symptom: result 0x8000
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %a = bitcast i32 %x to float
  %zero = and i32 %x, 1
  %b = uitofp i32 %zero to float
  %product = fmul float %a, %b
  %narrow = fptrunc float %product to half
  %bits = bitcast half %narrow to i16
  %new = zext i16 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
