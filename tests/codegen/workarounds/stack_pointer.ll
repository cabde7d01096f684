; LLVM divides a stack pointer that is not scaled by the wave's size. The check multiplies it again.
; arch: gfx1200 gfx942
; avoided-in: amdgpu/workarounds/stacks.py
; symptom: asm s_lshr_b32 s\d+, s32, [56]
define i32 @pointer() {
  %pointer = call ptr addrspace(5) @llvm.stacksave.p5()
  %bytes = ptrtoint ptr addrspace(5) %pointer to i32
  ret i32 %bytes
}
