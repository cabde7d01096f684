; Independent products and sums, which LLVM pairs whatever the parity of their registers.
; arch: gfx1100 gfx1150
; symptom: hazard
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x float>, ptr addrspace(1) %words, i32 %t
  %at.a = getelementptr float, ptr addrspace(1) %own, i32 0
  %a0 = load float, ptr addrspace(1) %at.a, align 16
  %at.c = getelementptr float, ptr addrspace(1) %own, i32 1
  %c0 = load float, ptr addrspace(1) %at.c, align 4
  %at.b = getelementptr float, ptr addrspace(1) %own, i32 2
  %b0 = load float, ptr addrspace(1) %at.b, align 8
  %at.d = getelementptr float, ptr addrspace(1) %own, i32 3
  %d0 = load float, ptr addrspace(1) %at.d, align 4
  %a1 = fmul float %a0, %b0
  %c1 = fmul float %c0, %d0
  %b1 = fadd float %b0, %c1
  %d1 = fadd float %a1, %d0
  %a2 = fmul float %a1, %b1
  %c2 = fmul float %c1, %d1
  %b2 = fadd float %b1, %c2
  %d2 = fadd float %a2, %d1
  %a3 = fmul float %a2, %b2
  %c3 = fmul float %c2, %d2
  %b3 = fadd float %b2, %c3
  %d3 = fadd float %a3, %d2
  store float %a3, ptr addrspace(1) %at.a, align 16
  store float %c3, ptr addrspace(1) %at.c, align 4
  store float %b3, ptr addrspace(1) %at.b, align 8
  store float %d3, ptr addrspace(1) %at.d, align 4
  ret void
}
